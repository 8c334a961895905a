#version 460
// Averages each ray with those round it, whose steps fell in between its own.

#include "mist/rays.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_MIST_MARCHED) uniform sampler2D marched;
layout(binding = BIND_MIST_DISTANCES) uniform sampler2D distances;
layout(binding = BIND_MIST_SMOOTHED, rgba16f) writeonly uniform image2D smoothed;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = imageSize(smoothed) - 1;
    if (any(greaterThan(texel, last))) return;
    float own_m = texelFetch(distances, texel, 0).x;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    // A tent that is two boxes of the pattern's side, so every stagger has the same weight.
    for (int y = 1 - STAGGER_SIDE; y < STAGGER_SIDE; y++) {
        for (int x = 1 - STAGGER_SIDE; x < STAGGER_SIDE; x++) {
            ivec2 at = clamp(texel + ivec2(x, y), ivec2(0), last);
            float weight = float((STAGGER_SIDE - abs(x)) * (STAGGER_SIDE - abs(y))) * likeness(own_m, texelFetch(distances, at, 0).x);
            sum += texelFetch(marched, at, 0) * weight;
            total += weight;
        }
    }
    imageStore(smoothed, texel, sum / total);
}
