#version 460
// Places the woods, a tile to each layer of groups and a cell to each lane.
//
// A cell of the first ring has one candidate, a pure function of the seed and the cell. A cell of any
// other has the candidate of one of its four children. Towards the end of a ring the other three narrow
// to nothing, and that one widens to cover as much as all four did (Cook, Halstead, Planck and Ryu,
// "Stochastic Simplification of Aggregate Detail", 2007). No tree loses its height, so to the horizon a
// wood has a wall at its edge and a ragged skyline.

#include "meshes/copies.glsl"
#include "meshes/woods.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_TREE_TILES) readonly buffer TreeTiles { TreeTile tiles[]; };

// The child of a cell of `ring` whose candidate it takes.
ivec2 heir(ivec2 cell, int ring) {
    uint hash = hash_cell(cell, frame.seed + uint(ring));
    return 2 * cell + ivec2(hash & 1u, hash >> 1 & 1u);
}

// The multiple of its width that a tree has, `outwards` of the way to the end of its ring.
float widening(ivec2 cell, int ring, float outwards, float draw) {
    const float THINNING_START = 0.6;  // as a share of the ring's reach
    const float OWN_STRETCH = 0.2;     // the share of the thinning over which any one tree goes
    float thinned = ramp(THINNING_START, 1.0, outwards);
    bool stays = heir(cell >> 1, ring + 1) == cell;
    float area = stays ? 1.0 + 3.0 * thinned : saturate(1.0 + (draw * (1.0 - OWN_STRETCH) - thinned) / OWN_STRETCH);
    return area == 1.0 && ring == 0 ? 1.0 : ldexp(sqrt(area), ring);
}

// On a slope that faces the eye, the trees that one stands for would stand above each other. This is the
// multiple of its height that covers them.
float heightening(vec2 point, float wider) {
    const float WIDTH_PER_HEIGHT = 0.45;  // of a usual tree
    vec3 normal = ground_normal(point, map_lod(point));
    float facing = max(dot(normal.xz, direction_of(frame.lod_eye.xz - point)), 0.0) / normal.y;
    return 1.0 + WIDTH_PER_HEIGHT * (wider - 1.0) * min(facing, 1.0);
}

void main() {
    TreeTile tile = tiles[gl_WorkGroupID.z];
    ivec2 ring_cell = tile.first_cell + ivec2(gl_GlobalInvocationID.xy);
    ivec2 cell = ring_cell;
    for (int ring = tile.ring; ring > 0; ring--) cell = heir(cell, ring);
    uint hash = hash_cell(cell, frame.seed);
    uint spacing_steps = mesh_frame.woods.spacing_steps;
    vec2 point = candidate_in(tile.corner, cell - (tile.first_cell << tile.ring), spacing_steps, hash);

    float distance_m = lod_distance(point);
    float outwards = ldexp(distance_m / mesh_frame.woods.first_ring_m, -tile.ring);
    if (outwards >= 1.0 || (tile.ring > 0 && outwards < 0.5)) return;
    vec4 draws = next_unit4(hash);
    float wider = widening(ring_cell, tile.ring, outwards, draws.x);
    if (wider == 0.0) return;

    uint kind;
    float presence = tree_at(cell, point, hash, draws.y, kind);
    if (presence == 0.0) return;

    // Neighbours grew up together, so size and tone drift from stand to stand.
    const int STAND_M = 64, PERIOD = 1024;
    const float STAND_SHARE = 0.45;  // of the range of sizes
    const vec3 STAND_TONE = vec3(0.22, 0.14, 0.05);
    vec2 stand = pattern_point(point, STAND_M * PERIOD) / float(STAND_M);
    float age = mix(draws.z, saturate(0.5 + 0.8 * gradient_noise(stand, PERIOD, frame.seed)), STAND_SHARE);
    CopyKind copies = mesh_frame.woods.kinds[kind].copies;
    copies.tint *= 1.0 + STAND_TONE * gradient_noise(0.5 * stand, PERIOD / 2, frame.seed + kind + 1u);
    // Inside a wood most trees take their model's second shape, which is drawn up by its neighbours.
    const vec2 INSIDE_COVER = vec2(0.85, 1.0);
    const float DRAWN_UP_SHARE = 0.65;
    float inside = ramp(INSIDE_COVER.x, INSIDE_COVER.y, tree_cover(tree_weights(point, FINEST_TREE_LEVEL + 2)));
    if (next_unit4(hash).x < DRAWN_UP_SHARE * inside && copies.variant_count > 1u) {
        copies.first_variant++;
        copies.variant_count = 1u;
    }
    // At its edge many are young, and so close it down to the ground.
    const float YOUNG_SHARE = 0.6, YOUNGEST = 0.3;
    presence *= mix(YOUNGEST, 1.0, saturate(inside + next_unit4(hash).x / YOUNG_SHARE));
    float taller = wider > 1.0 ? heightening(point, wider) : 1.0;
    Instance instance = stand_copy(copies, point, UP, within(copies.scale, age) * presence * taller, draws.w, hash);
    // One that stands for several has their mean colour.
    instance.tint = mix(copies.tint, instance.tint, 1.0 / max(wider, 1.0));
    queue_copy(instance, distance_m < TREE_SHADOW_REACH_M ? tile.views : tile.views & 1u << VIEW_PICTURE, wider / taller);
}
