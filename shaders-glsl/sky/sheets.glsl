// Clouds that are thin enough to be drawn as sheets: cirrus, and the mottling of the overcast. Both
// keep their height above the eye.
#ifndef SKY_SHEETS
#define SKY_SHEETS

#include "lib/noise_texture.glsl"
#include "sky/cloud_sunlight.glsl"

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

// Lays cirrus over `sky`, whose alpha is what shows of the sun. Ice falls from its patches and is drawn
// out by the wind, into fibres that run one way and bend together.
vec4 with_cirrus(vec4 sky, vec3 direction, float width_rad) {
    const float HEIGHT_M = 9000.0;
    // Each column of a matrix is how often a pattern repeats along X or Z. The patches need a longer
    // period than the cumulus, and take it from drifting at the same speed.
    const mat2 PATCHES = mat2(1, 0, 0, 1), STREAKS = mat2(2, 0, 3, 1), FIBRES = mat2(7, 1, 11, 1), TUFTS = mat2(5, -3, 4, 4);
    const float BEND = 0.22;
    const float THICKEST = 0.75;  // an optical depth, straight up
    SheetPoint at = sheet_point(direction, HEIGHT_M, width_rad);
    vec4 patches = filtered_noise(at.uv, max(at.footprint, 4.0 / float(NOISE_SIDE))) - 0.5;
    vec2 bend = vec2(BEND * patches.g, 0.0);
    vec4 tufts = sheet_noise(at, TUFTS, vec2(0.0));
    float streaks = sheet_noise(at, STREAKS, bend).g;
    float fibres = sheet_noise(at, FIBRES, 3.5 * bend + 0.05 * tufts.rg).g;
    float amount = 2.6 * patches.r + 1.7 * streaks + 0.5 * tufts.g + 1.1 * sky_frame.cirrus - 0.55;
    float depth = THICKEST * square(saturate(amount + 0.9 * fibres)) * saturate(0.75 + 2.0 * fibres) * saturate(8.0 * sky_frame.cirrus);
    float opacity = (1.0 - exp(-depth * inversesqrt(direction.y + 0.05))) * overcast_transmittance();

    // Ice scatters mostly forwards.
    float cosine = dot(direction, frame.sun);
    float phase = 0.5 * henyey_greenstein(cosine, 0.75) + 0.15;
    vec3 radiance = sunlight_at_cloud(direction, at.distance_m) * phase + ambient_light(UP);
    const float CLARITY_M = 70000.0;
    return vec4(mix(sky.rgb, radiance, opacity * exp(-at.distance_m / CLARITY_M)), 1.0 - opacity);
}

// A factor on the overcast's radiance, with a mean of about 1: broad swells, and rolls on them that
// are dark where they hang low.
float mottling(vec3 direction, float width_rad) {
    const mat2 SWELLS = mat2(1, 0, 0, 1), ROLLS = mat2(2, 1, -1, 3), SHREDS = mat2(7, -4, 5, 9);
    const vec3 CONTRAST = vec3(1.3, 0.85, 0.35);
    const float WARP = 0.04;
    // Haze hides the pattern over this distance.
    const float CLARITY_M = 30000.0;
    SheetPoint at = sheet_point(direction, 1e3 * OVERCAST_HEIGHT_KM, width_rad);
    vec4 shreds = sheet_noise(at, SHREDS, vec2(0.0));
    vec4 rolls = sheet_noise(at, ROLLS, WARP * shreds.rg);
    float swells = sheet_noise(at, SWELLS, WARP * rolls.rg).r;
    return exp(dot(CONTRAST, vec3(swells, rolls.r, shreds.g)) * exp(-at.distance_m / CLARITY_M));
}

// The sky behind the cumulus, and the share of what lies beyond it that the cirrus lets through.
// `width_rad` is the width of the ray.
vec4 sheeted_sky(vec3 direction, float width_rad) {
    vec4 sky = vec4(clear_sky(direction), 1.0);
    if (direction.y <= 0.0) return sky;
    if (sky_frame.cirrus > 0.0) sky = with_cirrus(sky, direction, width_rad);
    if (sky_frame.overcast > 0.0) sky.rgb *= mix(mottling(direction, width_rad), 1.0, overcast_transmittance());
    return sky;
}

#endif
