// Grows one plant on a root, wherever that root came from, and queues its organs.
#ifndef PLANTS_SOW
#define PLANTS_SOW

#include "grass/clipping.glsl"
#include "grass/stand.glsl"
#include "grass/sway.glsl"
#include "plants/cascades.glsl"
#include "plants/detail.glsl"

layout(binding = BIND_PLANTS) writeonly buffer Plants { PackedPlant plants[]; };
layout(binding = BIND_ORGAN_JOBS) writeonly buffer OrganJobs { uvec2 organ_jobs[]; };
layout(binding = BIND_VANISHING) readonly buffer Vanishing { float vanishing_m[]; };
layout(binding = BIND_COUNTERS) buffer CountersBlock { Counters counters; };

// The share of its roots that a species shows at a distance.
float shown_share(uint kind, float distance_m) {
    vec2 shares = vec2(root_share(kind, distance_m), plant_share(kind, distance_m));
    return min(min(shares.x, shares.y), shares.x * shares.y);
}

// A specimen's organs are sorted by the width at which they vanish, so those that show come first.
uint organs_shown(uint first, uint end, float least_m) {
    uint low = first;
    while (low < end) {
        uint middle = (low + end) / 2u;
        if (vanishing_m[middle] > least_m) low = middle + 1u;
        else end = middle;
    }
    return low - first;
}

// Those that could show anywhere within `radius_m` of its root. `cut` is the byte of that name.
void queue_organs(Plant plant, float radius_m, uint cut, vec3 previous_root) {
    uint first = plant_species[plant.species].first_organs[plant.specimen];
    uint end = plant_species[plant.species].first_organs[plant.specimen + 1u];
    uint count = organs_shown(first, end, choosing_width_m(plant, max(distance(plant.root, frame.lod_eye) - radius_m, 0.0)));
    if (count == 0u) return;
    uint index = atomicAdd(counters.plants, 1u + uint(plant.is_flying));
    if (index + uint(plant.is_flying) >= plant_frame.plant_capacity) {
        atomicAdd(counters.dropped, count);
        return;
    }
    plants[index] = pack_plant(plant);
    plant.root = previous_root;
    if (plant.is_flying) plants[index + 1u] = pack_plant(plant);
    uint job = atomicAdd(counters.organ_jobs, (count + JOB_ORGANS - 1u) / JOB_ORGANS);
    for (uint done = 0u; done < count; done += JOB_ORGANS, job++) {
        uint taken = min(count - done, JOB_ORGANS);
        if (job < plant_frame.job_capacity) organ_jobs[job] = uvec2(index | taken << PLANT_INDEX_BITS, first + done | cut << CUT_SHIFT);
        else atomicAdd(counters.dropped, taken);
    }
}

// Where the root of a plant would lie that had `point` of its specimen at a clipping's foot.
vec3 root_under(Plant plant, Clipping clipping, vec3 point) {
    plant.root = vec3(0.0);
    return clipping.foot - posed_point(stance_of(plant, clipping.push), point);
}

// A clipping is the plant again, moved, and with only its top.
void queue_clipping(Plant plant, float radius_m, uint place, float age_s, vec4 draws) {
    vec3 point = UP * cut_height_m(plant.species, place);
    Clipping start = Clipping(posed_point(stance_of(plant, vec2(0.0)), point), plant.push);
    Clipping now = clipping_at(start, draws, age_s, frame.wind.mean_m_s);
    start.push = plant.previous_push;
    Clipping before = clipping_at(start, draws, age_s - interaction_frame.step_s, frame.previous_wind.mean_m_s);
    vec3 previous_root = root_under(plant, before, point);
    plant.root = root_under(plant, now, point);
    plant.push = now.push;
    plant.previous_push = before.push;
    plant.wind_strength *= fade_out(0.0, FLIGHT_S, age_s);
    plant.is_flying = age_s < FLIGHT_S;
    queue_organs(plant, radius_m, place | CUT_KEEPS_TOP, previous_root);
}

// Queues any clipping of a plant, and returns the cut of what is left. One that is whole, but which marks lay
// open to the eye, is cut above its top, so that none of it counts as buried.
uint cut_plant(Plant plant, Marks marks, float height_m, float radius_m, uint hash) {
    vec4 draws = next_unit4(hash);
    marks.cut_m *= cut_unevenness(draws.x);
    float rise = plant.scale * plant.stretch;
    uint place = cut_place(plant.species, marked_length_m(marks, TALLEST_ORGAN * height_m) / rise);
    // An export has no jobs, and takes each plant whole.
    if (has_clipping(marks, draws.y) && marks.cut_m < height_m && plant_frame.job_capacity > 0u) {
        queue_clipping(plant, radius_m, cut_place(plant.species, marks.cut_m / rise), marks.cut_age_s, next_unit4(hash));
    }
    if (place < CUT_PLACES || marks.lean != vec4(0.0)) return place;
    Marks ahead = marks_at(plant.root.xz + direction_of(frame.lod_eye.xz - plant.root.xz) * (1.5 * height_m * draws.z));
    return ahead.cut + ahead.burnt + length(ahead.lean.xy) > 0.2 ? CUT_PLACES : 0u;
}

// `stature` multiplies its height.
void sow(uint kind, uint hash, float lod_fade, vec3 root, vec3 normal, Clump clump, Site site, float stature) {
    // Of a change in stature, this power goes into the whole plant's size and the rest into its height.
    const float IN_SIZE = 0.45;
    // The lean of a plant on the rim of a clump that splays wholly, and of any plant by chance.
    const float SPLAY_LEAN = 0.7;
    const float OWN_LEAN = 0.3;
    const float OWN_DRYNESS = 1.6;
    vec4 draws = next_unit4(hash);
    vec4 more_draws = next_unit4(hash);
    float age = blade_age(kind, clump, draws.x);
    stature *= site_stature(kind, site);

    Plant plant;
    plant.root = root;
    plant.species = kind;
    plant.specimen = uint(draws.y * float(SPECIMENS));
    plant.facing = draws.z * TAU;
    plant.hue = mix(draws.w, clump.color, species[kind].clump_tint);
    plant.dryness = plant_dryness(kind, site) + OWN_DRYNESS * (more_draws.x - 0.5);
    plant.scale = within(species[kind].height_m, age) * plant_species[kind].per_height_m * pow(stature, IN_SIZE);
    plant.stretch = pow(stature, 1.0 - IN_SIZE);
    plant.lod_fade = lod_fade;
    plant.is_flying = false;
    plant.slope = -normal.xz / max(normal.y, 0.1);

    float height_m = plant_species[kind].height_m * plant.scale * plant.stretch;
    float radius_m = plant_species[kind].radius_m * plant.scale * max(plant.stretch, 1.0) / normal.y;
    if (is_sphere_culled(root, radius_m + flight_room_m()) && !may_shade_view(root, radius_m, height_m)) return;

    vec2 facing = unit_at(plant.facing);
    vec2 lean = site_lean(kind, site, root.xz, 0.0) + direction_of(clump.offset_m) * (SPLAY_LEAN * species[kind].clump_splay * clump.rim)
              + unit_at(clump.facing * TAU) * (OWN_LEAN * species[kind].clump_facing)
              + perpendicular(facing) * (OWN_LEAN * species[kind].matted * more_draws.y);
    Marks marks = marks_at(root.xz);
    vec4 trampled = trample_lean(root.xz, marks.lean);
    vec4 blown = sway(kind, root.xz, facing, age, more_draws.zw);
    float scatter = 2.0 * more_draws.y - 1.0;
    // What is flattened is out of the wind.
    plant.wind_strength = length(blown.xy) * (1.0 - saturate(length(marks.lean.xy) / FLAT_LEAN));
    plant.push = with_trampling(lean + blown.xy, trampled.xy, scatter);
    plant.previous_push = with_trampling(lean + blown.zw, trampled.zw, scatter);
    queue_organs(plant, radius_m, has_marks() ? cut_plant(plant, marks, height_m, radius_m, hash) : 0u, root);
}

#endif
