#version 460
// The tile pass: a lane takes one candidate, and drops it as early as it can.

#include "grass/grow.glsl"
#include "grass/tile.glsl"
#include "terrain/water_bodies.glsl"

layout(local_size_x = PLACE_GROUP) in;

void main() {
    Candidate candidate;
    if (!find_candidate(candidate)) return;
    if (candidate.index == 0u) atomicAdd(counters.considered, candidate.tile_candidates);

    Lod lod = map_lod(candidate.point);
    uint hash = hash_mix(candidate.hash);
    uint kind = pick_species(candidate.point, lod, unit2(hash).x);
    if (kind == NO_SPECIES) return;

    float rank = (float(candidate.index) + unit2(hash).y) / species[kind].strips_per_tile;
    vec3 spot = vec3(candidate.point.x, ground_height(candidate.point), candidate.point.y);
    if (!(rank < min(kept_share(distance(spot, frame.lod_eye)), 1.0))) return;

    // Grass stunted below this share of its height is not worth a record.
    const float LEAST_STATURE = 0.02;
    float stature = ground_tint(spot.xz, lod).a;
    if (stature < LEAST_STATURE) return;

    Clump clump = in_patches(clump_at(kind, candidate.clump_point), candidate.clump_point, 0.0);
    vec3 root = spot;
    // Whole steps, so that the root stays on its lattice.
    root.xz -= round(clump.offset_m * (species[kind].clump_pull * ROOT_STEPS_PER_M.x)) / ROOT_STEPS_PER_M.x;
    root.y = ground_height(root.xz);
    if (is_under_water(root) || is_excluded(root.xz, candidate.shapes)) return;

    grow_blade(kind, hash, rank, spot, root, ground_normal(root.xz, lod), clump, stature);
}
