#version 460
// Finds how far each pixel moves either way while the shutter is open.

#include "post/nearest.glsl"
#include "post/shared.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_MOTION) uniform sampler2D motions;
layout(binding = BIND_STREAKS, rgba16f) writeonly uniform image2D streaks;

void main() {
    const float SKY_M = 60000.0;  // inside a half float's range
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_output(pixel)) return;
    Nearest nearest = nearest_around(pixel);
    vec2 reach_px = texelFetch(motions, nearest.pixel, 0).xy / frame_scale() * (0.5 * post_frame.shutter_steps);
    reach_px /= max(length(reach_px) / float(post_frame.streak_tile_px), 1.0);
    imageStore(streaks, pixel, vec4(reach_px, frame.near_m / max(nearest.depth, frame.near_m / SKY_M), 0.0));
}
