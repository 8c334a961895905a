#version 460
// Sums the bloom's mips, and sets the local exposure beside them, at a quarter of the picture's width. The tone map
// then has one tap to take.

#include "post/shared.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_BLOOM) uniform sampler2D glow;
layout(binding = BIND_METERED) uniform sampler2D metered;
layout(binding = BIND_GLARE, rgba16f) writeonly uniform image2D glare;

// A cubic B-spline in four bilinear taps, so that a coarse image shows none of its texels (Sigg
// and Hadwiger, "Fast Third-Order Texture Filtering", GPU Gems 2, 2005).
vec3 smooth_sample(sampler2D image, vec2 uv, int mip) {
    vec2 size = vec2(textureSize(image, mip));
    vec2 center = floor(uv * size - 0.5) + 0.5;
    vec2 f = uv * size - center;
    vec2 g = 1.0 - f;
    vec2 low_weight = (g * g * g + 4.0 + f * f * (3.0 * f - 6.0)) / 6.0;
    vec2 low = (center - g * g * g / (6.0 * low_weight)) / size;
    vec2 high = (center + 1.0 + f * f * f / (6.0 * (1.0 - low_weight))) / size;
    return mix(mix(textureLod(image, high, mip), textureLod(image, vec2(low.x, high.y), mip), low_weight.x),
               mix(textureLod(image, vec2(high.x, low.y), mip), textureLod(image, low, mip), low_weight.x), low_weight.y).rgb;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(glare);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 uv = (vec2(texel) + 0.5) / vec2(size);
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < BLOOM_STEPS; index++) sum += smooth_sample(glow, uv, int(index * BLOOM_STRIDE));
    imageStore(glare, texel, vec4(sum / float(BLOOM_STEPS), post_frame.local_stops > 0.0 ? smooth_sample(metered, uv, 0).x : 0.0));
}
