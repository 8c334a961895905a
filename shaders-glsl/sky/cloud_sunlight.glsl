// The sunlight, or moonlight, that falls on a cloud.
#ifndef SKY_CLOUD_SUNLIGHT
#define SKY_CLOUD_SUNLIGHT

#include "sky/cloud_space.glsl"
#include "sky/sky.glsl"
#include "sky/sunlight.glsl"

// The irradiance at a point on a ray from the eye. A far cloud has its own horizon, so those towards
// the sunset stay lit for longest.
vec3 sunlight_at_cloud(vec3 direction, float distance_m) {
    float altitude_km = 1e-3 * along_ray(vec3(frame.origin), direction, distance_m).y;
    float rise = frame.sun.y + 2.0 * CURVE_PER_M * distance_m * dot(direction.xz, frame.sun.xz);
    return CLOUD_WHITE * key_irradiance() * sun_transmittance(max(altitude_km, 0.0), rise) * (overcast_transmittance() * light.exposure);
}

#endif
