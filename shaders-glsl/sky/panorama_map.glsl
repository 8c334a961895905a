// The upper half of the sky as a disc, with most of its texels near the horizon.
#ifndef SKY_PANORAMA_MAP
#define SKY_PANORAMA_MAP

#include "lib/math.glsl"

vec2 panorama_uv(vec3 direction) { return 0.5 + 0.5 * direction_of(direction.xz) * sqrt(1.0 - sqrt(saturate(direction.y))); }

vec3 panorama_direction(vec2 uv) {
    vec2 point = 2.0 * uv - 1.0;
    float rise = square(saturate(1.0 - dot(point, point)));
    return level_vector(direction_of(point)) * sqrt(1.0 - rise * rise) + UP * rise;
}

#endif
