#version 460
// Shrinks the picture for the gather, and finds how far each tile's foreground spreads.

#include "post/defocus.glsl"
#include "post/nearest.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_SHARP) uniform sampler2D sharp;
layout(binding = BIND_DEFOCUS_SHRUNK, rgba16f) writeonly uniform image2D shrunk;
layout(binding = BIND_DEFOCUS_TILES, r32f) writeonly uniform image2D tiles;

// The bits of a float that is not negative, which sort as it does.
shared uint widest;

void main() {
    if (gl_LocalInvocationIndex == 0u) widest = 0u;
    barrier();

    // The mean colour, at the nearest depth: nothing that is in focus leaks into the blur behind it.
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    int side = post_frame.defocus.texel_px;
    vec3 sum = vec3(0.0);
    float depth = 0.0;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            ivec2 pixel = min(texel * side + ivec2(x, y), ivec2(post_frame.size_px) - 1);
            sum += texelFetch(sharp, pixel, 0).rgb;
            depth = max(depth, nearest_around(pixel).depth);
        }
    }
    float radius = confusion_texels(depth);
    if (all(lessThan(texel, imageSize(shrunk)))) imageStore(shrunk, texel, vec4(sum / float(side * side), radius));

    if (radius < 0.0) atomicMax(widest, floatBitsToUint(-radius));
    barrier();
    if (gl_LocalInvocationIndex == 0u) imageStore(tiles, ivec2(gl_WorkGroupID.xy), vec4(uintBitsToFloat(widest)));
}
