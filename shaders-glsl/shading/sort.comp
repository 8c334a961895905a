#version 460
// Lists the pixels of each kind of surface. Grass and ground interleave pixel by pixel, and a shading pass that looked
// for its own would leave most of its lanes idle.

#include "grass/shared.glsl"
#include "lib/view.glsl"
#include "shading/lists.glsl"
#include "visibility/buffer.glsl"

layout(local_size_x = SORT_TILE_PX * SORT_TILE_PX / 2u) in;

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
    // Lanes run down the columns of half a tile, so that neighbouring ones make a block and not a line.
    const uint ROWS = SORT_TILE_PX / 2u;
    uint lane = gl_LocalInvocationIndex;
    if (lane < PIXEL_LISTS) counts[lane] = 0u;
    barrier();
    uvec2 top = gl_WorkGroupID.xy * SORT_TILE_PX + uvec2(lane / ROWS, lane % ROWS), lists, places;
    for (uint part = 0u; part < 2u; part++) {
        lists[part] = list_of(ivec2(top.x, top.y + part * ROWS));
        if (lists[part] < PIXEL_LISTS) places[part] = atomicAdd(counts[lists[part]], 1u);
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
    for (uint part = 0u; part < 2u; part++) {
        if (lists[part] < PIXEL_LISTS) listed_pixels[listed_index(lists[part], counts[lists[part]] + places[part])] = top.x | top.y + part * ROWS << 16;
    }
}
