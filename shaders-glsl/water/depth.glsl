// Where a pixel meets water.
#ifndef WATER_DEPTH
#define WATER_DEPTH

#include "lib/view.glsl"
#include "terrain/water_bodies.glsl"

// The nearer of a pixel's depth and that of the water's surface. Water is drawn by shading alone, so no
// buffer holds it.
float depth_with_water(ivec2 pixel, float depth) {
    const float FARTHEST_M = 1e5;  // a ray that falls too slowly to meet the water by this depth misses it
    float drop_m = frame.eye.y - terrain_frame.water_level_m;
    float fall = -pixel_ray(pixel, depth).y;
    bool is_hit = terrain_frame.draws_water != 0u && drop_m > 0.0 && fall * FARTHEST_M > drop_m;
    float body_m = depth > 0.0 ? distance_to_water_body(pixel_position(pixel, depth)) : FARTHEST_M;
    if (body_m < FARTHEST_M) depth = max(depth, frame.near_m * length(pixel_ray(pixel, depth)) / body_m);
    return is_hit ? max(depth, frame.near_m * fall / drop_m) : depth;
}

#endif
