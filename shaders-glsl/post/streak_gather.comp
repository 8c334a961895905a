#version 460
// Motion blur, after McGuire, Hennessy, Bukowski and Osman, "A Reconstruction Filter for Plausible
// Motion Blur" (2012). A pixel is averaged along its own streak. Over that go the nearer things
// that sweep across it, which are sought along the longest streak of the tiles round about.

#include "lib/math.glsl"
#include "post/shared.glsl"
#include "shared/group.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_SHARP) uniform sampler2D sharp;
layout(binding = BIND_STREAKS) uniform sampler2D streaks;
layout(binding = BIND_STREAK_TILES) uniform sampler2D tiles;
layout(binding = BIND_STREAKED, rgba16f) writeonly uniform image2D streaked;

// A streak that reaches less far than this stays within its pixel.
const float LEAST_REACH_PX = 0.5;

vec2 neighbour_max(ivec2 pixel) {
    vec2 longest = vec2(0.0);
    for (int index = 0; index < 9; index++) {
        ivec2 tile = pixel / int(post_frame.streak_tile_px) + ivec2(index % 3, index / 3) - 1;
        vec2 streak = texelFetch(tiles, clamp(tile, ivec2(0), textureSize(tiles, 0) - 1), 0).xy;
        if (dot(streak, streak) > dot(longest, longest)) longest = streak;
    }
    return longest;
}

// Taps on either side of the pixel. They are close enough to need no jitter, which would be grain.
int taps_along(float reach_px) {
    const float SPACING_PX = 1.5;
    const int MAX_TAPS = 24;
    return min(int(ceil(reach_px / SPACING_PX)), MAX_TAPS);
}

struct Tap {
    vec4 color;  // with an alpha of 1
    vec2 streak;
    float is_nearer;
};

Tap tap_at(vec2 at_px, float own_depth_m) {
    // Depths within this share of each other are taken to lie on one surface.
    const float ONE_SURFACE = 0.02;
    vec2 uv = at_px / vec2(post_frame.size_px);
    vec3 streak = textureLod(streaks, uv, 0.0).xyz;
    return Tap(vec4(textureLod(sharp, uv, 0.0).rgb, 1.0), streak.xy, ramp(ONE_SURFACE, 2.0 * ONE_SURFACE, 1.0 - streak.z / own_depth_m));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_output(pixel)) return;
    vec2 center_px = vec2(pixel) + 0.5;
    vec3 own = texelFetch(streaks, pixel, 0).xyz;

    vec4 rest = vec4(texelFetch(sharp, pixel, 0).rgb, 1.0);
    if (length(own.xy) > LEAST_REACH_PX) {
        int taps = taps_along(length(own.xy));
        for (int index = 1; index <= taps; index++) {
            for (float side = -1.0; side <= 1.0; side += 2.0) {
                Tap tap = tap_at(center_px + own.xy * (side * float(index) / (float(taps) + 0.5)), own.z);
                rest += tap.color * (1.0 - tap.is_nearer);
            }
        }
    }

    vec4 nearer = vec4(0.0);
    vec2 longest = neighbour_max(pixel);
    if (length(longest) > LEAST_REACH_PX) {
        int taps = taps_along(length(longest));
        vec2 step_px = longest / (float(taps) + 0.5);
        for (int index = 1; index <= taps; index++) {
            for (float side = -1.0; side <= 1.0; side += 2.0) {
                Tap tap = tap_at(center_px + step_px * (side * float(index)), own.z);
                // A tap's light is spread evenly over the steps that its own streak covers.
                float reach_steps = max(abs(dot(tap.streak, step_px)) / dot(step_px, step_px), 0.5);
                nearer += tap.color * (tap.is_nearer * saturate(reach_steps + 0.5 - float(index)) / (2.0 * reach_steps));
            }
        }
        nearer /= max(nearer.a, 1.0);
    }
    imageStore(streaked, pixel, vec4(nearer.rgb + (1.0 - nearer.a) * rest.rgb / rest.a, 1.0));
}
