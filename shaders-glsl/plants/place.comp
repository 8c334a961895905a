#version 460
// The tile pass for plants: a lane takes one candidate root of one species.

#include "grass/canopy.glsl"
#include "grass/exclusion.glsl"
#include "lib/sequence.glsl"
#include "plants/sow.glsl"
#include "terrain/water_bodies.glsl"

layout(local_size_x = PLACE_GROUP) in;

layout(binding = BIND_PLANT_TILES) readonly buffer PlantTiles { PlantTile plant_tiles[]; };

PlantTile tile_of_group(uint group) {
    uint low = 0u;
    for (uint count = plant_frame.tile_count; count > 1u; count -= count / 2u) {
        if (plant_tiles[low + count / 2u].first_group <= group) low += count / 2u;
    }
    return plant_tiles[low];
}

// The step that takes a root to its row. `scatter`, from -1 to 1, is the drill's wobble.
vec2 step_to_row(uint kind, vec3 spot, vec3 normal, float scatter) {
    const float WOBBLE = 0.1;  // as a share of the spacing
    // Flatter ground than this has no contours to follow.
    const float LEAST_SLOPE = 0.02;
    float spacing_m = species[kind].row_periods_m.x;
    vec2 across = species[kind].across;
    float rows = across_rows(kind, spot.xz).x / spacing_m;
    float slope = length(normal.xz) / normal.y;
    if (species[kind].follows_contours != 0u && slope > LEAST_SLOPE) {
        // Contours lie a power of two apart in height, so every other row ends where they crowd.
        float interval_m = exp2(round(log2(spacing_m * slope)));
        rows = (spot.y + mod(float(frame.origin.y), interval_m)) / interval_m;
        across = -normalize(normal.xz);
        spacing_m = interval_m / slope;
    }
    return across * ((round(rows) - rows + WOBBLE * scatter) * spacing_m);
}

void main() {
    const float LEAST_STATURE = 0.02;
    uint group = gl_WorkGroupID.y * DISPATCH_ROW + gl_WorkGroupID.x;
    PlantTile tile = tile_of_group(group);
    uint index = (group - tile.first_group) * PLACE_GROUP + gl_LocalInvocationIndex;
    if (index >= tile.candidates) return;
    if (index == 0u) atomicAdd(counters.considered, tile.candidates);

    uint kind = tile.species;
    uint tile_hash = hash_cell(tile.corner_m, hash_mix(frame.seed + kind));
    uint hash = candidate_hash(tile_hash, index);
    vec2 offset_m = floor(candidate_point(tile_hash, index, hash) * float(tile.side_m) * ROOT_STEPS_PER_M.x) / ROOT_STEPS_PER_M.x;
    vec3 spot = level_vector(vec2(tile.corner_m - frame.origin.xz) + offset_m);
    spot.y = ground_height(spot.xz);

    // The first candidates of a tile cover it evenly, so a lower density just takes fewer of them.
    hash = hash_mix(hash);
    float share = shown_share(kind, distance(spot, frame.lod_eye));
    float last_rank = min(share * (1.0 + FADE_BAND), 1.0);
    float rank = (float(index) + unit2(hash).x) / (plant_species[kind].roots_per_m2 * float(tile.side_m * tile.side_m));
    if (!(rank < last_rank)) return;
    Lod lod = map_lod(spot.xz);
    vec2 pattern = vec2(tile.corner_m & (CLUMP_PERIOD_M - 1)) + offset_m;
    Site site = site_at(pattern, 0.0);
    rank /= species_weights(kind / 4u, spot.xz, lod)[kind % 4u] * site_presence(kind, site, spot.xz, 0.0);
    float stature = ground_tint(spot.xz, lod).a;
    if (!(rank < last_rank) || stature < LEAST_STATURE) return;

    Clump clump = in_patches(clump_at(kind, pattern), pattern, 0.0);
    vec3 normal = ground_normal(spot.xz, lod);
    vec2 step_m = -clump.offset_m * species[kind].clump_pull;
    if (species[kind].row_periods_m.x > 0.0) step_m = step_to_row(kind, spot, normal, 2.0 * unit2(hash).y - 1.0);
    vec3 root = spot + level_vector(round(step_m * ROOT_STEPS_PER_M.x) / ROOT_STEPS_PER_M.x);
    root.y = ground_height(root.xz);
    if (is_under_water(root) || is_excluded(root.xz, tile.shapes)) return;

    sow(kind, hash, rank_fade(rank, share), root, normal, clump, site, stature);
}
