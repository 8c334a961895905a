// How far a pixel's ray goes through the mist, and which rays can stand in for each other.
//
// The march keeps a ray's colour and its mean extinction, not its light and transmittance. Those two
// change little with the ray's length, so a pixel can borrow them and apply them over its own.
#ifndef MIST_RAYS
#define MIST_RAYS

#include "lib/math.glsl"
#include "lib/view.glsl"
#include "mist/shared.glsl"
#include "terrain/water_bodies.glsl"
#include "terrain/water_level.glsl"
#include "visibility/buffer.glsl"

// The mist ends this far from the eye.
const float FARTHEST_MIST_M = 20000.0;
// Mean extinction is stored over this length, which keeps it within a half float's range.
const float EXTINCTION_UNIT_M = 1e5;
// Neighbouring rays stagger their steps in a pattern of this side, which smoothing averages away.
const int STAGGER_SIDE = 3;

vec3 mist_ray(ivec2 pixel) { return pixel_ray(pixel, texelFetch(depths, pixel, 0).x); }

float ray_length_m(ivec2 pixel) {
    vec3 ray = mist_ray(pixel);
    float surface_m = length(ray) * frame.near_m / max(texelFetch(depths, pixel, 0).x, 1e-9);
    if (surface_m < FARTHEST_MIST_M) surface_m = min(surface_m, distance_to_water_body(frame.eye + normalize(ray) * surface_m));
    return min(min(surface_m, distance_to_water(normalize(ray))), FARTHEST_MIST_M);
}

// The weight of a ray in place of one of another length. It is never 0, so the best at hand serves.
float likeness(float own_m, float other_m) {
    const float ALIKE = 0.15;  // lengths that differ by this share have a quarter of the weight
    const float NEAR_M = 2.0;  // so little mist lies within this that any lengths are alike
    return 1.0 / square(1.0 + square((own_m - other_m) / (ALIKE * min(own_m, other_m) + NEAR_M)));
}

#endif
