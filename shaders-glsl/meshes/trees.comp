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

const float THINNING_START = 0.6;  // as a share of a ring's reach

// The multiple of its width that a tree has, `outwards` of the way to the end of its ring.
float widening(ivec2 cell, int ring, float outwards, float draw) {
    const float OWN_STRETCH = 0.2;  // the share of the thinning over which any one tree goes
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

// What a candidate becomes.
struct Tree {
    vec2 point;
    uint kind;
    float presence;  // the share of its size that it has
    float wider;
    float sunk;  // the share of its height that is under the ground
    uint hash;
};

void stand_tree(Tree tree, vec2 draws, uint views) {
    // Neighbours grew up together, so size and tone drift from stand to stand.
    const int STAND_M = 64, PERIOD = 1024;
    const float STAND_SHARE = 0.45;  // of the range of sizes
    const vec3 STAND_TONE = vec3(0.22, 0.14, 0.05);
    vec2 stand = pattern_point(tree.point, STAND_M * PERIOD) / float(STAND_M);
    float age = mix(draws.x, saturate(0.5 + 0.8 * gradient_noise(stand, PERIOD, frame.seed)), STAND_SHARE);
    CopyKind copies = mesh_frame.woods.kinds[tree.kind].copies;
    copies.tint *= 1.0 + STAND_TONE * gradient_noise(0.5 * stand, PERIOD / 2, frame.seed + tree.kind + 1u);
    copies.sink_m += tree.sunk * copies.mean_height_m / within(copies.scale, 0.5);
    // Inside a wood most trees take their model's second shape, which is drawn up by its neighbours. None outside does.
    const vec2 INSIDE_COVER = vec2(0.85, 1.0);
    const float DRAWN_UP_SHARE = 0.65;
    float inside = ramp(INSIDE_COVER.x, INSIDE_COVER.y, tree_cover(tree_weights(tree.point, FINEST_TREE_LEVEL + 2)));
    if (copies.variant_count > 2u) {
        vec4 shape_draws = next_unit4(tree.hash);
        uint other = uint(shape_draws.y * float(copies.variant_count - 1u));
        copies.first_variant += shape_draws.x < DRAWN_UP_SHARE * inside ? 1u : other + uint(other > 0u);
        copies.variant_count = 1u;
    }
    // At its edge many are young.
    const float YOUNG_SHARE = 0.6, YOUNGEST = 0.3;
    float youth = mix(YOUNGEST, 1.0, saturate(inside + next_unit4(tree.hash).x / YOUNG_SHARE));
    float taller = tree.wider > 1.0 ? heightening(tree.point, tree.wider) : 1.0;
    float scale = within(copies.scale, age) * tree.presence * (tree.sunk > 0.0 ? 1.0 : youth) * taller;
    Instance instance = stand_copy(copies, tree.point, UP, scale, draws.y, tree.hash);
    // One that stands for several has their mean colour.
    instance.tint = mix(copies.tint, instance.tint, 1.0 / max(tree.wider, 1.0));
    queue_copy(instance, views, tree.wider / taller);
}

void main() {
    TreeTile tile = tiles[gl_WorkGroupID.z];
    ivec2 ring_cell = tile.first_cell + ivec2(gl_GlobalInvocationID.xy);
    ivec2 cell = ring_cell;
    for (int ring = tile.ring; ring > 0; ring--) cell = heir(cell, ring);
    uint hash = hash_cell(cell, frame.seed);
    ivec2 offset = cell - (tile.first_cell << tile.ring);
    vec2 point = candidate_in(tile.corner, offset, mesh_frame.woods.spacing_steps, hash);

    float distance_m = lod_distance(point);
    float outwards = ldexp(distance_m / mesh_frame.woods.first_ring_m, -tile.ring);
    if (outwards >= 1.0 || (tile.ring > 0 && outwards < 0.5)) return;
    Tree tree = Tree(point, 0u, 0.0, 1.0, 0.0, hash);
    vec4 draws = next_unit4(tree.hash);
    tree.wider = widening(ring_cell, tile.ring, outwards, draws.x);
    if (tree.wider > 0.0) tree.presence = tree_at(cell, point, tree.hash, draws.y, tree.kind);

    const vec2 THICKET_REACH_M = vec2(700.0, 1100.0);
    // A thicket is a small tree, sunk to its lowest boughs.
    const float SUNK = 0.24;
    float near = tile.ring > 0 ? 0.0 : fade_out(THICKET_REACH_M.x, THICKET_REACH_M.y, distance_m) * fade_out(THINNING_START, 1.0, outwards);
    for (int left = near > 0.0 ? THICKETS_A_CELL : 0;; left--) {
        if (tree.presence > 0.0) stand_tree(tree, draws.zw, distance_m < TREE_SHADOW_REACH_M ? tile.views : tile.views & 1u << VIEW_PICTURE);
        if (left == 0) return;
        hash = next_candidate(hash);
        point = candidate_in(tile.corner, offset, mesh_frame.woods.spacing_steps, hash);
        tree = Tree(point, 0u, 0.0, 1.0, SUNK, hash);
        draws = next_unit4(tree.hash);
        tree.presence = sqrt(near) * thicket_at(point, draws.xy, tree.kind);
    }
}
