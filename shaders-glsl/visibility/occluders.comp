#version 460
// Makes the depth pyramid: the farthest depth in each tile of what has been drawn so far. A group takes a coarse tile.

#include "visibility/pyramid.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_DRAWN_DEPTH) uniform sampler2D drawn_depth;
layout(binding = BIND_RASTERED) readonly buffer Rastered { uvec2 rastered[]; };
layout(binding = BIND_OCCLUDERS) writeonly buffer Occluders { uint occluders[]; };

const uint ACROSS = COARSE_TILE_PX / FINE_TILE_PX;
const uint LANE_PX = COARSE_TILE_PX / GROUP_SIDE;

// Positive floats sort as their bits do.
shared uint fine[ACROSS * ACROSS];

void main() {
    if (any(greaterThanEqual(gl_WorkGroupID.xy, coarse_tiles()))) return;
    uint lane = gl_LocalInvocationIndex, farthest = floatBitsToUint(1.0);
    if (lane < ACROSS * ACROSS) fine[lane] = farthest;
    barrier();
    for (uint index = 0u; index < LANE_PX * LANE_PX; index++) {
        uvec2 pixel = min(gl_GlobalInvocationID.xy * LANE_PX + uvec2(index % LANE_PX, index / LANE_PX), frame.size_px - 1u);
        farthest = min(farthest, max(floatBitsToUint(texelFetch(drawn_depth, ivec2(pixel), 0).x), rastered[pixel.y * frame.size_px.x + pixel.x].y));
    }
    uvec2 own = gl_LocalInvocationID.xy * LANE_PX / FINE_TILE_PX;
    atomicMin(fine[own.y * ACROSS + own.x], farthest);
    barrier();
    if (lane < ACROSS * ACROSS) occluders[pyramid_index(gl_WorkGroupID.xy * ACROSS + uvec2(lane % ACROSS, lane / ACROSS), false)] = fine[lane];
    if (lane > 0u) return;
    for (uint index = 0u; index < ACROSS * ACROSS; index++) farthest = min(farthest, fine[index]);
    occluders[pyramid_index(gl_WorkGroupID.xy, true)] = farthest;
}
