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
    for (int index = 0; index < STAGGER_SIDE * STAGGER_SIDE; index++) {
        ivec2 at = clamp(texel + ivec2(index % STAGGER_SIDE, index / STAGGER_SIDE) - STAGGER_SIDE / 2, ivec2(0), last);
        float weight = likeness(own_m, texelFetch(distances, at, 0).x);
        sum += texelFetch(marched, at, 0) * weight;
        total += weight;
    }
    imageStore(smoothed, texel, sum / total);
}
