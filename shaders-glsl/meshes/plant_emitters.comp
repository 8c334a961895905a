#version 460
// Plants on rock and meshes.

#include "plants/sow.glsl"

#include "meshes/emitters.glsl"

float roots_per_m2(uint kind) { return plant_species[kind].roots_per_m2; }

float last_rank(uint kind, float distance_m) { return min(shown_share(kind, distance_m) * (1.0 + FADE_BAND), 1.0); }

void grow(uint kind, uint hash, float rank, vec3 root, vec3 normal, vec2 pattern, float stature) {
    Site site = site_at(pattern, 0.0);
    float distance_m = distance(root, frame.lod_eye);
    rank /= site_presence(kind, site, root.xz, 0.0);
    if (!(rank < last_rank(kind, distance_m))) return;
    Clump clump = in_patches(clump_at(kind, pattern), pattern, 0.0);
    sow(kind, hash, rank_fade(rank, shown_share(kind, distance_m)), root, normal, clump, site, stature);
}
