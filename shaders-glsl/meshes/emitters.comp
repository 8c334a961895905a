#version 460
// Blades on rock and meshes.

#include "grass/grow.glsl"
#include "meshes/emitters.glsl"

float roots_per_m2(uint kind) { return species[kind].strips_per_tile / float(TILE_M * TILE_M); }

float last_rank(uint kind, float distance_m) { return min(kept_share(distance_m), 1.0); }

void grow(uint kind, uint hash, float rank, vec3 root, vec3 normal, vec2 pattern, float stature) {
    Sprout sprout;
    if (sprout_blade(kind, hash, rank, root, root, normal, in_patches(clump_at(kind, pattern), pattern, 0.0), stature, sprout)) grow_blade(sprout);
}
