#version 460
// Finds the longest streak in each tile, with a group to a tile.

#include "post/shared.glsl"
#include "shared/group.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_STREAKS) uniform sampler2D streaks;
layout(binding = BIND_STREAK_TILES, rg16f) writeonly uniform image2D tiles;

// The bits of a squared length, which sort as it does, with a lane's number in the lowest.
shared uint best;

void main() {
    if (gl_LocalInvocationIndex == 0u) best = 0u;
    barrier();
    uvec2 corner = gl_WorkGroupID.xy * post_frame.streak_tile_px;
    uvec2 end = min(corner + post_frame.streak_tile_px, post_frame.size_px);
    vec2 longest = vec2(0.0);
    for (uint y = corner.y + gl_LocalInvocationID.y; y < end.y; y += GROUP_SIDE) {
        for (uint x = corner.x + gl_LocalInvocationID.x; x < end.x; x += GROUP_SIDE) {
            vec2 streak = texelFetch(streaks, ivec2(x, y), 0).xy;
            if (dot(streak, streak) > dot(longest, longest)) longest = streak;
        }
    }
    uint own = (floatBitsToUint(dot(longest, longest)) & ~(GROUP_SIDE * GROUP_SIDE - 1u)) | gl_LocalInvocationIndex;
    atomicMax(best, own);
    barrier();
    if (own == best) imageStore(tiles, ivec2(gl_WorkGroupID.xy), vec4(longest, 0.0, 0.0));
}
