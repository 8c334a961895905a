#version 460
// A light meter with a few broad zones. Each says how many stops its part of the picture opens up by.

#include "lib/math.glsl"
#include "post/shared.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_BLOOM) uniform sampler2D glow;
layout(binding = BIND_METERED, rgba16f) writeonly uniform image2D metered;

void main() {
    // A zone makes up this share of the stops that it lies under the key.
    const float MADE_UP = 0.7;
    const int TAPS = 8;
    ivec2 zone = ivec2(gl_GlobalInvocationID.xy), zones = imageSize(metered);
    if (any(greaterThanEqual(zone, zones))) return;
    // It reads half of each neighbour too. The mean is not of logarithms, so a dark wood under a bright sky stays dark.
    float mean = 0.0;
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        vec2 uv = (vec2(zone) - 0.5 + (vec2(tap % TAPS, tap / TAPS) + 0.5) * (2.0 / float(TAPS))) / vec2(zones);
        mean += luminance(textureLod(glow, uv, float((BLOOM_STEPS - 1u) * BLOOM_STRIDE)).rgb) / float(TAPS * TAPS);
    }
    imageStore(metered, zone, vec4(clamp(MADE_UP * log2(post_frame.meter_key / (mean * post_frame.gain + 1e-9)), 0.0, post_frame.local_stops)));
}
