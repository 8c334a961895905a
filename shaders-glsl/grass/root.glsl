// From a candidate to a blade rooted in the ground. It is dropped as early as it can be.
#ifndef GRASS_ROOT
#define GRASS_ROOT

#include "grass/sprout.glsl"
#include "grass/tile.glsl"
#include "terrain/water_bodies.glsl"

bool take_root(Candidate candidate, out Sprout sprout) {
    Lod lod = map_lod(candidate.point);
    uint hash = hash_mix(candidate.hash);
    uint kind = pick_species(candidate.point, lod, unit2(hash).x);
    if (kind == NO_SPECIES) return false;

    float rank = (float(candidate.index) + unit2(hash).y) / species[kind].strips_per_tile;
    vec3 spot = vec3(candidate.point.x, ground_height(candidate.point), candidate.point.y);
    if (!(rank < min(kept_share(distance(spot, frame.lod_eye)), 1.0))) return false;

    // Grass stunted below this share of its height is not worth a record.
    const float LEAST_STATURE = 0.02;
    float stature = ground_tint(spot.xz, lod).a;
    if (stature < LEAST_STATURE) return false;

    Clump clump = in_patches(clump_at(kind, candidate.clump_point), candidate.clump_point, 0.0);
    vec3 root = spot;
    // Whole steps, so that the root stays on its lattice.
    root.xz -= round(clump.offset_m * (species[kind].clump_pull * ROOT_STEPS_PER_M.x)) / ROOT_STEPS_PER_M.x;
    root.y = ground_height(root.xz);
    if (is_under_water(root) || is_excluded(root.xz, candidate.shapes)) return false;

    return sprout_blade(kind, hash, rank, spot, root, ground_normal(root.xz, lod), clump, stature, sprout);
}

#endif
