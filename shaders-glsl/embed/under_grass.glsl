// A surface of the engine's, as a hit that stands in our grass.
#ifndef EMBED_UNDER_GRASS
#define EMBED_UNDER_GRASS

#include "shading/lighting.glsl"

// The engine's ground may lie this far from ours and still count as the same: a fixed part, and a
// share of the distance for its own levels of detail.
const float GROUND_SLACK_M = 0.05;
const float GROUND_SLACK = 0.004;

// Ground with less leaf over each square metre than this counts as bare.
const float EMBED_MIN_LEAF_AREA = 0.01;

// `presence` is 1 inside the grass, and falls to 0 above it and below its ground. `footing` is 1 on
// the ground alone, where the far field belongs.
Hit engine_hit(ivec2 pixel, float depth, out float presence, out float footing) {
    Hit hit = locate_hit(pixel, ENGINE_ID, depth);
    find_bearings(hit, hit.surface.gloss);
    hit.surface.normal = hit.ground_normal = craggy_normal(hit.surface.position.xz);
    find_canopy(hit);
    vec3 position = hit.surface.position;
    float height_m = position.y - ground_height(position.xz);
    float slack_m = GROUND_SLACK_M + GROUND_SLACK * hit.distance_m;
    float top_m = hit.canopy.top_m + 2.0 * slack_m;
    bool has_grass = hit.canopy.leaf_area >= EMBED_MIN_LEAF_AREA;
    // In heights of the canopy: presence has ended this far above the ground, and starts to fall this far below.
    const float END_ABOVE = 1.5;
    const float START_BELOW = 0.5;
    presence = has_grass ? fade_out(top_m, END_ABOVE * top_m, height_m) * fade_out(START_BELOW * top_m, top_m, -height_m) : 0.0;
    footing = has_grass ? fade_out(slack_m, top_m, abs(height_m)) : 0.0;
    hit.kind = KIND_TERRAIN;
    hit.surface.height_m = max(height_m - slack_m, 0.0);
    return hit;
}

// The point that a pixel shows, or its direction if it is empty, for `motion_of`.
vec4 still_point(ivec2 pixel, float depth) {
    return depth > 0.0 ? vec4(pixel_position(pixel, depth), 1.0) : vec4(pixel_ray(pixel), 0.0);
}

#endif
