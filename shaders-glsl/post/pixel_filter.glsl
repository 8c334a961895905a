// Filters a frame's jittered samples into a pixel.
#ifndef POST_PIXEL_FILTER
#define POST_PIXEL_FILTER

#include "lib/math.glsl"
#include "post/shared.glsl"
#include "shared/frame.glsl"

layout(binding = BIND_RADIANCE) uniform sampler2D radiances;
// Its alpha counts the frames in it.
layout(binding = BIND_RESOLVED, rgba16f) writeonly uniform image2D resolved;

// The standard deviation of the filter.
const float FILTER_PX = 0.36;
// The most frames that history may hold while anything in the scene moves.
const float RESTING_FRAMES = 24.0;

// The pixel's own sample is the fifth of nine.
ivec2 neighbour(int index) { return ivec2(index % 3 - 1, index / 3 - 1); }

ivec2 texels[9];
vec3 colors[9];

void gather_samples(ivec2 pixel) {
    for (int index = 0; index < 9; index++) {
        texels[index] = clamp(pixel + neighbour(index), ivec2(0), ivec2(frame.size_px) - 1);
        colors[index] = texelFetch(radiances, texels[index], 0).rgb;
    }
}

// W is their weight, which is 1 on average, and more in a frame whose sample lies near the middle.
vec4 filtered_samples() {
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 9; index++) {
        vec2 offset_px = vec2(neighbour(index)) + frame.jitter_px;
        sum += vec4(colors[index], 1.0) * exp(-0.5 * dot(offset_px, offset_px) / square(FILTER_PX));
    }
    return vec4(sum.rgb / sum.a, sum.a / (TAU * square(FILTER_PX)));
}

// Rounds to the nearest half float first, or history would darken a little with each store.
void store_resolved(ivec2 pixel, vec3 radiance, float frames) {
    const uint LOST_BITS = 13u;
    vec3 rounded = uintBitsToFloat((floatBitsToUint(radiance) + (1u << LOST_BITS - 1u)) >> LOST_BITS << LOST_BITS);
    imageStore(resolved, pixel, vec4(rounded, frames));
}

#endif
