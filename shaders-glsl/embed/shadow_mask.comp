#version 460
// Leaves the engine's mask of sunlight where shading looks for it.

#include "lib/math.glsl"
#include "lib/view.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_ENGINE_SHADOW) uniform sampler2D mask;
layout(binding = BIND_RADIANCE, rgba16f) writeonly uniform image2D radiances;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_outside_picture(pixel)) imageStore(radiances, pixel, vec4(saturate(texelFetch(mask, pixel, 0).x)));
}
