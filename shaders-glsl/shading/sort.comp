#version 460
// Lists the pixels of each kind of surface. Grass and ground interleave pixel by pixel, and a shading pass that looked
// for its own would leave most of its lanes idle.

#include "grass/shared.glsl"
#include "lib/view.glsl"
#include "shading/lists.glsl"
#include "visibility/buffer.glsl"

// A group takes a tile in bands of this many rows. Its one atomic for each list is most of its time.
const uint ROWS = 4u, BANDS = SORT_TILE_PX / ROWS;

layout(local_size_x = SORT_TILE_PX * ROWS) in;
layout(constant_id = 0) const uint SHADING_GROUP = 64u;

layout(binding = BIND_PIXEL_LISTS) buffer PixelLists { PixelList pixel_lists[PIXEL_LISTS]; };
layout(binding = BIND_LISTED_PIXELS) writeonly buffer ListedPixels { uint listed_pixels[]; };

shared uint counts[PIXEL_LISTS];

// PIXEL_LISTS for none.
uint list_of(ivec2 pixel) {
    if (is_outside_picture(pixel)) return PIXEL_LISTS;
    uint id = texelFetch(visibility, pixel, 0).x, kind = id_kind(id);
    if (id == ENGINE_ID || texelFetch(depths, pixel, 0).x == 0.0) return PIXEL_LISTS;
    return kind == KIND_PLANT ? LIST_PLANTS : kind == KIND_BLADE || kind == KIND_CARD ? LIST_GRASS
         : kind == KIND_MESH || kind == KIND_IMPOSTOR ? LIST_MESHES : LIST_GROUND;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < PIXEL_LISTS) counts[lane] = 0u;
    barrier();
    // Lanes run down its columns, so that neighbouring ones make a block and not a line.
    uvec2 top = gl_WorkGroupID.xy * SORT_TILE_PX + uvec2(lane / ROWS, lane % ROWS);
    uint lists[BANDS], places[BANDS];
    for (uint band = 0u; band < BANDS; band++) lists[band] = list_of(ivec2(top.x, top.y + band * ROWS));
    for (uint band = 0u; band < BANDS; band++) {
        if (lists[band] < PIXEL_LISTS) places[band] = atomicAdd(counts[lists[band]], 1u);
    }
    barrier();
    if (lane < PIXEL_LISTS && counts[lane] > 0u) {
        uint first = atomicAdd(pixel_lists[lane].count, counts[lane]);
        uint groups = (first + counts[lane] + SHADING_GROUP - 1u) / SHADING_GROUP;
        uvec3 size = uvec3(min(groups, DISPATCH_ROW), (groups + DISPATCH_ROW - 1u) / DISPATCH_ROW, 1u);
        for (int axis = 0; axis < 3; axis++) {
            if (pixel_lists[lane].groups[axis] < size[axis]) atomicMax(pixel_lists[lane].groups[axis], size[axis]);
        }
        counts[lane] = first;
    }
    barrier();
    for (uint band = 0u; band < BANDS; band++) {
        if (lists[band] < PIXEL_LISTS) listed_pixels[listed_index(lists[band], counts[lists[band]] + places[band])] = top.x | top.y + band * ROWS << 16;
    }
}
