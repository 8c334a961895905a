#version 460
// The tile pass for cards: a lane takes one tuft. Tufts do not thin with distance.

#include "grass/grow.glsl"
#include "grass/tile.glsl"
#include "terrain/water_bodies.glsl"

layout(local_size_x = PLACE_GROUP) in;

// A card hands over at this multiple of a blade's width, since its lanes fill it together.
const float CARD_HANDOVER = 100.0;

void main() {
    Candidate candidate;
    if (!find_candidate(own_group(), gl_LocalInvocationIndex, candidate)) return;
    if (candidate.index == 0u) atomicAdd(counters.considered, candidate.tile_candidates);

    Lod lod = map_lod(candidate.point);
    uint hash = hash_mix(candidate.hash);
    uint kind = pick_species(candidate.point, lod, unit2(hash).x);
    if (kind == NO_SPECIES || float(candidate.index) + unit2(hash).y >= grass_frame.cards_per_tile) return;

    vec4 draws = next_unit4(hash);
    Blade tuft;
    tuft.root = vec3(candidate.point.x, ground_height(candidate.point), candidate.point.y);
    if (is_under_water(tuft.root) || is_excluded(candidate.point, candidate.shapes)) return;

    // Height comes in patches a few metres across, and the taller patches are older.
    const int PATCH_M = 4;
    const float BASE_AGE = 0.35, PATCH_AGE = 0.6, OWN_AGE = 0.3;  // for a mean age of 0.5
    float patches = gradient_noise(candidate.clump_point / float(PATCH_M), CLUMP_PERIOD_M / PATCH_M, frame.seed);
    tuft.age = saturate(BASE_AGE + PATCH_AGE * patches + OWN_AGE * draws.x);
    float alive = distance_fade(draws.y, distance(tuft.root, frame.lod_eye));
    tuft.height_m = within(grass_frame.card_height_m, tuft.age) * ground_tint(candidate.point, lod).a * alive;
    Marks marks = marks_at(candidate.point);
    tuft.height_m = marked_length_m(marks, tuft.height_m);
    tuft.width_m = grass_frame.card_width_m;
    float radius_m = tuft.height_m + tuft.width_m;
    const float LEAST_HEIGHT_M = 0.01;  // a lower tuft is not worth a record
    if (tuft.height_m < LEAST_HEIGHT_M || is_sphere_culled(tuft.root, radius_m)) return;

    const float QUAD_TILT = 0.3;    // radians, so that a tuft shows from above
    const float PATCH_COLOR = 0.4;  // how strongly colour follows the patches of height
    tuft.species = kind;
    tuft.is_stalk = false;
    tuft.hash = draws.z;
    tuft.facing = draws.w * TAU;
    tuft.tilt = QUAD_TILT;
    tuft.bend = 0.0;
    tuft.side_curve = 0.0;
    tuft.clump_color = saturate(0.5 + PATCH_COLOR * patches);
    tuft.ground_normal = ground_normal(candidate.point, lod);
    tuft.previous_scale = 1.0;
    tuft.uncut = 1.0;
    tuft.flown_m = vec3(0.0);

    vec2 facing = unit_at(tuft.facing);
    vec4 trampled = trample_lean(candidate.point, marks.lean);
    vec4 blown = sway(kind, candidate.point, facing, tuft.age, draws.yz);
    tuft.wind_strength = length(blown.xy);
    tuft.push = with_trampling(blown.xy, trampled.xy, 0.0);
    tuft.previous_push = with_trampling(blown.zw, trampled.zw, 0.0);

    float width_px = tuft.width_m * pixels_per_m(tuft.root, radius_m);
    emit(tuft, width_px > NEAR_CARD_PX, width_px < CARD_HANDOVER * grass_frame.handover_px);
}
