// The traits and the pose of one blade on a root, wherever that root came from.
#ifndef GRASS_SPROUT
#define GRASS_SPROUT

#include "grass/canopy.glsl"
#include "grass/clipping.glsl"
#include "grass/strip.glsl"
#include "grass/sway.glsl"
#include "grass/thinning.glsl"
#include "lib/view.glsl"

const uint NO_SPECIES = 0xffffffffu;

// Each blade draws its own species by the weights, so borders mingle and show no texels. Plants have
// roots of their own.
uint pick_species(vec2 point, Lod lod, float draw) {
    vec4 weights;
    for (uint kind = 0u; kind < grass_frame.species_count; kind++) {
        if (kind % 4u == 0u) weights = species_weights(kind / 4u, point, lod);
        if (species[kind].is_plant == 0u) draw -= weights[kind % 4u];
        if (draw < 0.0) return kind;
    }
    return NO_SPECIES;
}

// Shortens a blade by its marks. Returns whether there is a clipping too, and makes that of `top`, a copy of the blade.
bool cut_blade(inout Blade blade, Marks marks, uint hash, inout Blade top) {
    vec4 draws = next_unit4(hash);
    marks.cut_m *= cut_unevenness(draws.x);
    float uncut = max(marked_length_m(marks, blade.height_m) / blade.height_m, 0.01);
    if (uncut >= 1.0) return false;
    blade.uncut = uncut;
    blade.height_m *= uncut;
    blade.bend *= uncut;
    blade.side_curve *= uncut;
    if (blade.is_stalk) blade.width_m *= STEM_WIDTH;
    blade.is_stalk = false;
    if (!has_clipping(marks, draws.y) || marks.cut_m > 0.9 * top.height_m) return false;

    draws = next_unit4(hash);
    Clipping start = Clipping(top.root + UP * marks.cut_m, top.push);
    Clipping now = clipping_at(start, draws, marks.cut_age_s, frame.wind.mean_m_s);
    start.push = top.previous_push;
    Clipping before = clipping_at(start, draws, marks.cut_age_s - interaction_frame.step_s, frame.previous_wind.mean_m_s);
    top.root = now.foot;
    top.height_m -= marks.cut_m;
    top.push = now.push;
    top.previous_push = before.push;
    top.flown_m = now.foot - before.foot;
    return true;
}

// A blade that is yet to be posed.
struct Sprout {
    Blade blade;
    float widest_m;  // with its head
    vec2 facing;
    vec2 phases;
    float curl;
    uint hash;
};

bool is_in_view(Sprout sprout, float room_m) { return !is_sphere_culled(sprout.blade.root, LENGTH_MARGIN * (sprout.blade.height_m + sprout.widest_m) + room_m); }

// False if nothing of it could be seen. `stature` multiplies its height. `thinned_at` is the point whose distance its rank is held against.
bool sprout_blade(uint kind, uint hash, float rank, vec3 thinned_at, vec3 root, vec3 normal, Clump clump, float stature, out Sprout sprout) {
    vec4 shape_draws = next_unit4(hash);
    vec4 own_draws = next_unit4(hash);
    vec4 life_draws = next_unit4(hash);

    Blade blade;
    blade.root = root;
    blade.ground_normal = normal;
    blade.species = kind;
    blade.uncut = 1.0;
    blade.flown_m = vec3(0.0);
    blade.hash = life_draws.x;
    blade.is_stalk = life_draws.y < species[kind].head_share;
    blade.age = blade_age(kind, clump, own_draws.x);
    blade.clump_color = mix(own_draws.y, clump.color, species[kind].clump_tint);

    // The tilt, in radians, that full splay adds at a clump's rim.
    const float RIM_TILT = 0.45;
    float shared_facing = species[kind].clump_facing;
    float splay = species[kind].clump_splay;
    vec2 facing = direction_of(unit_at(own_draws.z * TAU) * max(1.0 - shared_facing - splay, LEAST_OWN_FACING)
                             + unit_at(clump.facing * TAU) * shared_facing
                             + direction_of(clump.offset_m) * splay + vec2(1e-4, 0.0));
    blade.facing = atan(facing.y, facing.x);
    blade.tilt = within(species[kind].tilt, shape_draws.x) + RIM_TILT * splay * clump.rim;
    blade.bend = within(species[kind].bend, shape_draws.y);
    float curl = 2.0 * shape_draws.z - 1.0;
    blade.side_curve = within(species[kind].side_curve, abs(curl)) * sign(curl);
    blade.height_m = within(species[kind].height_m, blade.age) * stature;
    float widest_m = within(species[kind].width_m, shape_draws.w);
    blade.width_m = widest_m;
    if (blade.is_stalk) {
        // A stalk is stiffer than a leaf, and keeps these shares of its tilt and side curve.
        const float STALK_TILT = 0.5, STALK_SIDE_CURVE = 0.3;
        // Stalks differ in their nod, about a mean of the species' own.
        const float LEAST_NOD = 0.4, NOD_SPREAD = 1.2;
        blade.height_m *= species[kind].stalk_length;
        blade.tilt *= STALK_TILT;
        blade.bend = species[kind].stalk_nod * (LEAST_NOD + NOD_SPREAD * shape_draws.y);
        blade.side_curve *= STALK_SIDE_CURVE;
        widest_m *= species[kind].head_width;
    }

    // A blade on its way out narrows to nothing, and sinks a little as it does.
    const float SINKING = 0.3, LAST_HEIGHT = 1.0 - SINKING;  // shares of its height
    float distance_m = distance(thinned_at, frame.lod_eye);
    float alive = lod_fade(rank, own_draws.w, distance_m);
    float was_alive = lod_fade(rank, own_draws.w, distance(thinned_at, frame.previous_lod_eye));
    float width_scale = alive * widening(widest_m, distance_m);
    blade.width_m *= width_scale;
    blade.height_m *= LAST_HEIGHT + SINKING * alive;
    blade.previous_scale = (LAST_HEIGHT + SINKING * was_alive) / (LAST_HEIGHT + SINKING * alive);

    sprout = Sprout(blade, widest_m * width_scale, facing, life_draws.zw, curl, hash);
    return alive > 0.0 && is_in_view(sprout, flight_room_m());
}

// Returns whether there is a clipping too.
bool pose_blade(Sprout sprout, out Blade blade, out Blade top) {
    blade = sprout.blade;
    vec4 blown = sway(blade.species, blade.root.xz, sprout.facing, blade.age, sprout.phases);
    Marks marks = marks_at(blade.root.xz);
    vec4 trampled = trample_lean(blade.root.xz, marks.lean);
    blade.wind_strength = length(blown.xy);
    blade.push = with_trampling(blown.xy, trampled.xy, sprout.curl);
    blade.previous_push = with_trampling(blown.zw, trampled.zw, sprout.curl);
    top = blade;
    return marks.cut + marks.burnt > 0.0 && cut_blade(blade, marks, sprout.hash, top);
}

#endif
