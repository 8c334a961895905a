// The share of the ground that each kind of tree claims, and the tree that a candidate becomes.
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

// The kind that a draw falls to, and the share of its size that it has. Weights change a little with the
// ground's level of detail, so a tree shrinks to nothing before another kind, or none, takes its place.
float choose_kind(Weights weights, float draw, out uint kind) {
    const float SAPLINGS = 0.04;  // the share of the trees, at either end of a kind's draws
    for (kind = 0u; kind < mesh_frame.woods.kind_count; kind++) {
        float weight = weight_of(weights, kind);
        if (draw < weight) return sqrt(saturate(min(draw, weight - draw) / (SAPLINGS * weight)));
        draw -= weight;
    }
    return 0.0;
}

// The kind of a cell's candidate, and the share of its size that it has. `hash` has given its first four
// numbers, and `draw` is the second of them.
float tree_at(ivec2 cell, vec2 point, uint hash, float draw, out uint kind) {
    float presence = choose_kind(tree_weights(point, FINEST_TREE_LEVEL), unit2(hash_mix(hash)).x, kind);
    if (presence == 0.0) return 0.0;
    // A kind that stands wider apart than the grid keeps cells by a low-discrepancy mask, which leaves
    // neither clumps nor holes. Some chance is mixed in, against rows.
    const float CHANCE = 0.3;
    float share = mesh_frame.woods.kinds[kind].share;
    return fract(dither(uvec2(cell), 0u) + CHANCE * share * draw) < share ? presence : 0.0;
}

// A mantle of thickets closes a wood's edge down to the ground. A cell has this many more candidates for them.
const int THICKETS_A_CELL = 2;

uint next_candidate(uint hash) { return hash_mix(~hash); }

// As `tree_at`, for one of those.
float thicket_at(vec2 point, vec2 draws, out uint kind) {
    // The edge is where there is this much more cover than round about.
    const vec2 EDGE_EXCESS = vec2(0.055, 0.2);
    const vec2 SIZES = vec2(0.24, 0.5);
    Weights weights = tree_weights(point, FINEST_TREE_LEVEL);
    float edge = ramp(EDGE_EXCESS.x, EDGE_EXCESS.y, tree_cover(weights) - tree_cover(tree_weights(point, FINEST_TREE_LEVEL + 2)));
    return choose_kind(weights, draws.x, kind) * sqrt(edge) * within(SIZES, draws.y);
}

#endif
