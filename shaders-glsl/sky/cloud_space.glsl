// Rays through the layer of clouds, which follows the planet's curve down to the horizon.
#ifndef SKY_CLOUD_SPACE
#define SKY_CLOUD_SPACE

#include "sky/atmosphere.glsl"

// A level ray climbs by this times the square of its length.
const float CURVE_PER_M = 0.5e-3 / PLANET_KM;

vec3 cloud_space(vec3 position) { return position + sky_frame.layer.origin_m; }

vec3 along_ray(vec3 start, vec3 direction, float distance_m) {
    return start + direction * distance_m + UP * (CURVE_PER_M * distance_m * distance_m);
}

// The sine of a rising ray's elevation, once it has climbed so far.
float rise_after(float rise, float climb_m) { return sqrt(max(rise * rise + 4.0 * CURVE_PER_M * climb_m, 0.0)); }

// The distance at which a rising ray has climbed so far.
float distance_to_climb(float rise, float climb_m) { return 2.0 * climb_m / (rise + rise_after(rise, climb_m) + 1e-6); }

#endif
