// Whether the ground and the grass hide something. Their depths are this frame's, so nothing pops.
#ifndef VISIBILITY_OCCLUSION
#define VISIBILITY_OCCLUSION

#include "lib/view.glsl"

layout(binding = BIND_OCCLUDERS) readonly buffer Occluders { float occluders[]; };

bool is_occluded(vec4 sphere) {
    const int MAX_TILES = 36;  // anything larger is cheaper to draw than to test
    vec4 clip = frame.clip_from_local * vec4(sphere.xyz, 1.0);
    float nearest_m = clip.w - sphere.w;
    if (nearest_m < frame.near_m || is_orthographic()) return false;
    // Off the axis a sphere is drawn out, by the secant of its angle.
    float radius_px = sphere.w * max(frame.focal_px, 1.0 / length(frame.ray_right)) * distance(sphere.xyz, frame.eye) / (nearest_m * clip.w);
    vec2 center_px = screen_from_clip(clip).xy, last_px = vec2(frame.size_px - 1u);
    ivec2 low = ivec2(clamp(center_px - radius_px, vec2(0.0), last_px)) / int(GROUP_SIDE);
    ivec2 high = ivec2(clamp(center_px + radius_px, vec2(0.0), last_px)) / int(GROUP_SIDE);
    if ((high.x - low.x + 1) * (high.y - low.y + 1) > MAX_TILES) return false;
    int row = int((frame.size_px.x + GROUP_SIDE - 1u) / GROUP_SIDE);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            if (occluders[y * row + x] * nearest_m <= frame.near_m) return false;
        }
    }
    return true;
}

#endif
