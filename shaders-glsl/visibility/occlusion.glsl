// Whether what has been drawn so far hides something. The depths are this frame's, so nothing pops.
#ifndef VISIBILITY_OCCLUSION
#define VISIBILITY_OCCLUSION

#include "lib/view.glsl"
#include "visibility/pyramid.glsl"

layout(binding = BIND_OCCLUDERS) readonly buffer Occluders { float occluders[]; };

bool is_occluded(vec4 sphere) {
    const uint MAX_TILES = 36u;  // anything larger is cheaper to draw than to test
    vec4 clip = frame.clip_from_local * vec4(sphere.xyz, 1.0);
    float nearest_m = clip.w - sphere.w;
    if (frame.has_occlusion == 0u || nearest_m < frame.near_m || is_orthographic()) return false;
    // Off the axis a sphere is drawn out, by the secant of its angle.
    float radius_px = sphere.w * max(frame.focal_px, 1.0 / length(frame.ray_right)) * distance(sphere.xyz, frame.eye) / (nearest_m * clip.w);
    vec2 center_px = screen_from_clip(clip).xy, last_px = vec2(frame.size_px - 1u);
    bool is_coarse = radius_px > 2.5 * float(FINE_TILE_PX);
    float per_px = 1.0 / float(is_coarse ? COARSE_TILE_PX : FINE_TILE_PX);
    uvec2 low = uvec2(clamp(center_px - radius_px, vec2(0.0), last_px) * per_px);
    uvec2 high = uvec2(clamp(center_px + radius_px, vec2(0.0), last_px) * per_px);
    if ((high.x - low.x + 1u) * (high.y - low.y + 1u) > MAX_TILES) return false;
    // From the top, where a gap is likeliest.
    for (uint y = low.y; y <= high.y; y++) {
        for (uint x = low.x; x <= high.x; x++) {
            if (occluders[pyramid_index(uvec2(x, y), is_coarse)] * nearest_m <= frame.near_m) return false;
        }
    }
    return true;
}

#endif
