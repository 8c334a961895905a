#version 460
// The terrain through a compute rasteriser, for GPUs whose own is weak. It comes first, and writes depth alone.
//
// A lane takes the two triangles of a cell, and draws those that are small. The rest are cut into square blocks,
// which a second dispatch draws, a team of lanes to each.

#include "lib/edges.glsl"
#include "lib/walk.glsl"
#include "terrain/patch.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(constant_id = 0) const bool DRAWS_BLOCKS = false;

layout(binding = BIND_RASTERED) buffer Rastered { uvec2 rastered[]; };
layout(binding = BIND_GROUND_BLOCKS) buffer GroundBlocks {
    uint block_count;
    uvec2 blocks[];  // a triangle's index, and the first pixel
};

// The largest bounding box for one lane, in pixels.
const int SMALL_AREA = 48;
const int BLOCK_SIDE = 48;
const uint TEAM = 8u;

struct Triangle {
    vec4 a, b, c;
    ivec2 low, high;  // of its bounding box, which is empty if it faces away
};

vec4 corner_at(Patch piece, ivec2 corner) { return homogeneous_pixel(patch_vertex(piece, corner)); }

// Triangles are counted two to a cell, in the order of the draw's indices, then along rows, and then by patch.
Triangle triangle_at(uint index) {
    const uint CELLS = uint(PATCH_CELLS);
    Patch piece = patches[index / (2u * CELLS * CELLS)];
    ivec2 cell = ivec2(uvec2(index / 2u, index / (2u * CELLS)) % CELLS);
    int second = int(index % 2u);
    vec4 a = corner_at(piece, cell), b = corner_at(piece, cell + ivec2(second, 1)), c = corner_at(piece, cell + ivec2(1, 1 - second));
    vec4 box = pixel_bounds(a, b, c, frame.near_m, vec2(frame.size_px));
    return Triangle(a, b, c, ivec2(box.xy), winding_of(a, b, c, box.xy) < 0.0 ? ivec2(box.zw) : ivec2(0));
}

// Draws `lane`'s share of the block at `low`.
void draw_block(Triangle t, ivec2 low, uint lane, uint lanes) {
    Edges edges = inward_edges(t.a, t.b, t.c, -1.0, low);
    if (misses_square(edges, BLOCK_SIDE)) return;
    for (Walk walk = start_walk(min(t.high - low, BLOCK_SIDE), lane, lanes); is_walking(walk); take_step(walk)) {
        vec3 weights;
        if (!covers(edges, walk.place, weights)) continue;
        vec2 zw = mat3x2(t.a.zw, t.b.zw, t.c.zw) * weights;
        ivec2 pixel = low + ivec2(walk.place);
        float depth = zw.x / zw.y;
        if (depth > 0.0 && depth <= 1.0) atomicMax(rastered[pixel.y * frame.size_px.x + pixel.x].y, floatBitsToUint(depth));
    }
}

void draw_or_queue(uint index) {
    Triangle t = triangle_at(index);
    ivec2 size = max(t.high - t.low, 0), across = (size + BLOCK_SIDE - 1) / BLOCK_SIDE;
    if (size.x * size.y == 0) return;
    // With the queue full the lane draws a large one after all, which is only slow.
    uint place = size.x * size.y <= SMALL_AREA ? GROUND_BLOCK_CAPACITY : atomicAdd(block_count, uint(across.x * across.y));
    for (int y = t.low.y; y < t.high.y; y += BLOCK_SIDE) {
        for (int x = t.low.x; x < t.high.x; x += BLOCK_SIDE, place++) {
            if (place < GROUND_BLOCK_CAPACITY) blocks[place] = uvec2(index, x | y << 16);
            else draw_block(t, ivec2(x, y), 0u, 1u);
        }
    }
}

void main() {
    if (!DRAWS_BLOCKS) {
        uvec3 cell = gl_GlobalInvocationID;
        for (uint second = 0u; second < 2u; second++) draw_or_queue(2u * ((cell.z * PATCH_CELLS + cell.y) * PATCH_CELLS + cell.x) + second);
        return;
    }
    const uint TEAMS = GROUP_SIDE * GROUP_SIDE / TEAM;
    uint count = min(block_count, GROUND_BLOCK_CAPACITY), lane = gl_LocalInvocationIndex;
    for (uint place = gl_WorkGroupID.x * TEAMS + lane / TEAM; place < count; place += gl_NumWorkGroups.x * TEAMS) {
        draw_block(triangle_at(blocks[place].x), ivec2(blocks[place].y & 0xffffu, blocks[place].y >> 16), lane % TEAM, TEAM);
    }
}
