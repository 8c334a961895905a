#version 460
// Finds the farthest depth in each tile of what the ground and the grass have drawn.

#include "lib/view.glsl"
#include "visibility/shared.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_DRAWN_DEPTH) uniform sampler2D drawn_depth;
layout(binding = BIND_RASTERED) readonly buffer Rastered { uvec2 rastered[]; };
layout(binding = BIND_OCCLUDERS) writeonly buffer Occluders { uint occluders[]; };

// Positive floats sort as their bits do.
shared uint farthest;

void main() {
    if (gl_LocalInvocationIndex == 0u) farthest = floatBitsToUint(1.0);
    barrier();
    uvec2 pixel = min(gl_GlobalInvocationID.xy, frame.size_px - 1u);
    atomicMin(farthest, max(floatBitsToUint(texelFetch(drawn_depth, ivec2(pixel), 0).x), rastered[pixel.y * frame.size_px.x + pixel.x].y));
    barrier();
    if (gl_LocalInvocationIndex == 0u) occluders[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = farthest;
}
