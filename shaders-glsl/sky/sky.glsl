// The sky's light, and the haze that it lays over distance.
#ifndef SKY_SKY
#define SKY_SKY

#include "sky/atmosphere.glsl"

layout(binding = BIND_SKY_VIEW) uniform sampler2D sky_view;
layout(binding = BIND_LIGHT) uniform LightBlock { Light light; };

// The air and the overcast, without sun or other clouds. Below the horizon it is the horizon's colour.
vec3 clear_sky(vec3 direction) { return textureLod(sky_view, sky_view_uv(direction), 0.0).rgb * light.exposure; }

// Irradiance over pi, from the sky and the land together.
vec3 ambient_light(vec3 normal) {
    vec4 n = vec4(normal, 1.0);
    return max(vec3(dot(light.ambient[0], n), dot(light.ambient[1], n), dot(light.ambient[2], n)), 0.0);
}

// Aerial perspective. Air that is lit evenly scatters in the same share of the horizon's radiance
// as it takes from what lies behind, so the farthest hills melt into the sky without a seam.
vec3 with_haze(vec3 radiance, vec3 direction, float distance_m) {
    // Landscapes of a few kilometres need somewhat thicker air than the real to read as deep.
    const float DEPTH_CUE = 1.4;
    float middle_km = eye_altitude_km() + 0.5e-3 * direction.y * distance_m;
    vec3 transmittance = exp(-air_at(middle_km).extinction * (DEPTH_CUE * 1e-3 * distance_m));
    // The lowest few degrees of the sky are reddened by far more air than lies in front of a hill.
    const float NEAR_LIFT_RAD = 0.05;
    float lift = NEAR_LIFT_RAD * transmittance.g;
    vec3 horizon = clear_sky(normalize(level_vector(direction_of(direction.xz)) + UP * (lift + 1e-4)));
    // And much of the near air lies in the hills' shadow, which takes the glare out of it.
    const float GLARE_COMPRESSION = 0.45;  // by eye: more dims the bright haze towards the sun
    horizon /= 1.0 + GLARE_COMPRESSION * luminance(horizon) * transmittance.g;
    // Seen from above, the air is lit by the land as well, and is a greyer blue than the horizon's.
    const vec3 FROM_ABOVE = vec3(1.15, 0.85, 0.58);
    const float STEEP_RISE = 0.25;
    horizon *= mix(vec3(1.0), FROM_ABOVE, saturate(-direction.y / STEEP_RISE));
    return mix(horizon, radiance, transmittance);
}

#endif
