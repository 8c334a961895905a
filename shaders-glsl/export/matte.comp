#version 460
// Takes the sky out of the picture. Drawn white, what is left goes through the same filters as its colour does, and
// so becomes its alpha.

#include "export/shared.glsl"
#include "visibility/buffer.glsl"
#include "water/depth.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(constant_id = 0) const bool IS_WHITE = false;

layout(binding = BIND_RADIANCE, rgba16f) writeonly uniform image2D radiances;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    bool is_sky = depth_with_water(pixel, texelFetch(depths, pixel, 0).x) == 0.0;
    if (is_sky || IS_WHITE) imageStore(radiances, pixel, vec4(vec3(is_sky ? 0.0 : MATTE_WHITE), 1.0));
}
