#version 460
// Maps the shadows of the whole field of cumulus on the plane of their bases: the share of the sun
// that is stopped, and the height of the top of what stops it. The field drifts as one, so the map
// holds until the sun moves.

#include "sky/cumulus.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(binding = BIND_CLOUD_SHADOWS, rg16f) writeonly uniform image2D shadows;

void main() {
    const int MAX_STEPS = 48;
    const float MIN_STEP_M = 70.0;
    const float OPAQUE_DEPTH = 12.0;
    // Most of what a thin cloud scatters goes on forwards, so it stops only this share as much.
    const float STOPPED_SHARE = 0.35;
    // Even thick cloud is brightest round the sun, and that light has the sun's direction.
    const float DEEPEST = 0.88;
    // Between these sines of its elevation, the sun sinks behind clouds that are lost in haze.
    const vec2 FADE_IN_RISE = vec2(0.02, 0.07);
    float texel_m = CLOUD_PERIOD_M / float(imageSize(shadows).x);
    vec3 start = level_vector((vec2(gl_GlobalInvocationID.xy) + 0.5) * texel_m);
    vec3 direction = vec3(frame.sun.x, rise_after(max(frame.sun.y, 0.0), sky_frame.cloud_height_m), frame.sun.z);
    vec4 weights = billow_weights(texel_m) * vec4(1.0, 1.0, 0.0, 0.0);
    float strength = DEEPEST * smoothstep(FADE_IN_RISE.x, FADE_IN_RISE.y, frame.sun.y);

    float optical_depth = 0.0;
    float top_m = 0.0;
    float distance_m = 0.0;
    float step_m = 0.0;
    float before_m = 0.0;
    for (int index = 0; index < MAX_STEPS && optical_depth < OPAQUE_DEPTH && strength > 0.0; index++) {
        vec3 at = along_ray(start, direction, distance_m);
        if (at.y > layer_top_m()) break;
        float depth_m = heap_depth_m(at);
        float edge_m = texel_m;
        if (depth_m > -BILLOW_REACH_M) {
            CloudPoint cloud = cloud_point(at, depth_m, weights);
            depth_m = cloud.depth_m;
            edge_m = max(cloud.edge_m, edge_m);
        }
        optical_depth += STOPPED_SHARE * extinction_per_m(at.y) * step_m * mean_density(before_m / edge_m, depth_m / edge_m);
        if (depth_m > 0.0) top_m = at.y + 2.0 * depth_m;
        step_m = max(-depth_m - 0.5 * BILLOW_REACH_M, MIN_STEP_M);
        distance_m += step_m;
        before_m = depth_m;
    }
    imageStore(shadows, ivec2(gl_GlobalInvocationID.xy), vec4(strength * (1.0 - exp(-optical_depth)), top_m, 0.0, 0.0));
}
