// Between local space and the picture.
#ifndef LIB_VIEW
#define LIB_VIEW

#include "shared/frame.glsl"

// The ray through a pixel's jittered sample, at a view depth of 1 m.
vec3 pixel_ray(ivec2 pixel) {
    return frame.ray_corner + frame.ray_right * (float(pixel.x) + 0.5) + frame.ray_down * (float(pixel.y) + 0.5);
}

bool is_orthographic() { return frame.orthographic_m > 0.0; }

// Where a pixel's line of sight starts, and its way, of which a view depth of 1 m is one step.
vec3 sight_start(ivec2 pixel) { return frame.eye + (pixel_ray(pixel) - frame.forward) * frame.orthographic_m - frame.forward * frame.setback_m; }
vec3 sight_step(ivec2 pixel) { return is_orthographic() ? frame.forward : pixel_ray(pixel); }

// From the visibility buffer on, depth is the near plane's over the view depth, in either projection.
vec3 pixel_position(ivec2 pixel, float depth) { return sight_start(pixel) + sight_step(pixel) * (frame.near_m / depth); }

// The ray from the eye to what a pixel shows. Sky, water and mist are marched along it, so in an orthographic
// view they are as a perspective would have them.
vec3 pixel_ray(ivec2 pixel, float depth) {
    return is_orthographic() && depth > 0.0 ? (pixel_position(pixel, depth) - frame.eye) * (depth / frame.near_m) : pixel_ray(pixel);
}

// The way from a point to whoever sees it, not of unit length.
vec3 to_viewer(vec3 position) { return (frame.eye - position) * float(!is_orthographic()) - frame.forward * frame.orthographic_m; }

vec3 direction_to_viewer(vec3 position) { return normalize(to_viewer(position)); }

// The width of a pixel there.
float footprint_at(vec3 position) { return (is_orthographic() ? frame.orthographic_m : distance(frame.eye, position)) / frame.focal_px; }

// Pixel coordinates and depth.
vec3 screen_from_clip(vec4 clip) {
    vec3 ndc = clip.xyz / clip.w;
    return vec3((ndc.xy * 0.5 + 0.5) * vec2(frame.size_px), ndc.z);
}

// The same, before the division by W.
vec4 homogeneous_pixel(vec4 clip) { return vec4((clip.xy + clip.w) * 0.5 * vec2(frame.size_px), clip.zw); }

vec3 screen_from_local(vec3 position) { return screen_from_clip(frame.clip_from_local * vec4(position, 1.0)); }

// From a pixel's sample to where its point, or direction if w is 0, was in the last frame.
vec2 motion_of(ivec2 pixel, vec4 previous) {
    // Far outside any picture, and well inside a half float's range.
    const float MAX_MOTION_PX = 30000.0;
    vec4 clip = frame.previous_clip_from_local * previous;
    clip.w = max(clip.w, 1e-3);
    return clamp(screen_from_clip(clip).xy - (vec2(pixel) + 0.5 + frame.jitter_px), -MAX_MOTION_PX, MAX_MOTION_PX);
}

bool is_outside_picture(ivec2 pixel) { return any(greaterThanEqual(uvec2(pixel), frame.size_px)); }

bool is_sphere_culled(vec3 center, float radius) {
    vec4 p = vec4(center, 1.0);
    return min(min(dot(frame.cull_planes[0], p), dot(frame.cull_planes[1], p)),
               min(dot(frame.cull_planes[2], p), dot(frame.cull_planes[3], p))) < -radius;
}

// World X and Z modulo a power of two, for patterns that repeat with that period. The result is
// continuous across the picture, and may lie outside the period.
vec2 pattern_point(vec2 local, int period_m) { return vec2(frame.origin.xz & (period_m - 1)) + local; }

vec3 map_point(MapView map, vec3 position) { return vec4(position, 1.0) * mat3x4(map.rows[0], map.rows[1], map.rows[2]); }

// Pixels to a metre at the nearest that anything within `radius_m` of `center` can come. Endless
// where it may cross the near plane, which only the hardware can clip against.
float pixels_per_m(vec3 center, float radius_m) {
    const float NEAR_MARGIN = 2.0;  // times the near plane's depth, since the radius is only an estimate
    const float ENDLESS = 1e9;
    float depth_m = (frame.clip_from_local * vec4(center, 1.0)).w - radius_m;
    return depth_m > NEAR_MARGIN * frame.near_m ? frame.focal_px / depth_m : ENDLESS;
}

// A pixel's footprint on the ground is stretched along the view. This is the geometric mean of its sides.
float ground_footprint_m(float footprint_m, vec3 normal, vec3 to_eye) {
    const float GRAZING_RISE = 0.05;  // keeps it finite
    return footprint_m * inversesqrt(max(dot(to_eye, normal), 0.0) + GRAZING_RISE);
}

#endif
