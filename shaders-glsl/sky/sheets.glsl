// Clouds that are thin enough to be drawn as sheets: cirrus, and the mottling of the overcast. Both
// keep their height above the eye.
#ifndef SKY_SHEETS
#define SKY_SHEETS

#include "lib/noise_texture.glsl"
#include "sky/cloud_space.glsl"
#include "sky/sky.glsl"
#include "sky/sunlight.glsl"

// Where a ray meets a sheet.
struct SheetPoint {
    vec2 uv;  // in periods of cloud space
    float footprint;
    float distance_m;
};

SheetPoint sheet_point(vec3 direction, float height_m, float width_rad) {
    float distance_m = distance_to_climb(max(direction.y, 0.0), height_m);
    float footprint_m = distance_m * width_rad * inversesqrt(rise_after(direction.y, height_m));
    return SheetPoint((cloud_space(frame.eye).xz + direction.xz * distance_m) / CLOUD_PERIOD_M, footprint_m / CLOUD_PERIOD_M, distance_m);
}

// Noise about 0. The matrix holds whole numbers, so that the pattern repeats with cloud space.
vec4 sheet_noise(SheetPoint at, mat2 repeats, vec2 warp) {
    return filtered_noise(repeats * at.uv + warp, at.footprint * max(length(repeats[0]), length(repeats[1]))) - 0.5;
}

// Radiance, and opacity.
vec4 cirrus(vec3 direction, float width_rad) {
    const float HEIGHT_M = 9000.0;
    SheetPoint at = sheet_point(direction, HEIGHT_M, width_rad);
    vec4 broad = sheet_noise(at, mat2(1, 0, 0, 1), vec2(0.0));
    float depth = 0.3 * saturate(broad.r * 4.0 + sky_frame.cirrus - 0.5);
    vec3 sun = key_irradiance() * sun_transmittance(eye_altitude_km() + 1e-3 * HEIGHT_M, frame.sun.y) * light.exposure;
    return vec4(sun * 0.2, depth);
}

// A factor on the overcast's radiance, with a mean of 1.
float mottling(vec3 direction, float width_rad) {
    SheetPoint at = sheet_point(direction, 1e3 * OVERCAST_HEIGHT_KM, width_rad);
    return 1.0 + sheet_noise(at, mat2(1, 0, 0, 1), vec2(0.0)).r;
}

// The sky behind the cumulus, and the share of what lies beyond it that the cirrus lets through.
// `width_rad` is the width of the ray.
vec4 sheeted_sky(vec3 direction, float width_rad) {
    vec4 sky = vec4(clear_sky(direction), 1.0);
    if (direction.y <= 0.0) return sky;
    if (sky_frame.cirrus > 0.0) {
        vec4 veil = cirrus(direction, width_rad);
        sky = mix(sky, vec4(veil.rgb, 0.0), veil.a * overcast_transmittance());
    }
    if (sky_frame.overcast > 0.0) sky.rgb *= mix(mottling(direction, width_rad), 1.0, overcast_transmittance());
    return sky;
}

#endif
