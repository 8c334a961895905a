// The share of the ground that each kind of tree claims.
#ifndef MESHES_WOODS
#define MESHES_WOODS

#include "meshes/views.glsl"
#include "terrain/ground.glsl"

// The weights of eight kinds.
struct Weights {
    vec4 first;
    vec4 last;
};

float weight_of(Weights weights, uint index) { return index < 4u ? weights.first[index] : weights.last[index - 4u]; }

// The weights at a point, from no finer level than `finest`. They sum to at most 1.
Weights tree_weights(vec2 point, int finest) {
    // Weights are stored in steps of 4, so the greatest byte is 252.
    const float GAIN = 255.0 / 252.0;
    Lod lod = map_lod(point);
    if (lod.level < finest) lod = Lod(finest, 0.0);
    return Weights(GAIN * ground_map(terrain_frame.tree_map, point, lod),
                   mesh_frame.woods.kind_count > 4u ? GAIN * ground_map(terrain_frame.tree_map + 1, point, lod) : vec4(0.0));
}

float tree_cover(Weights weights) { return dot(weights.first + weights.last, vec4(1.0)); }

#endif
