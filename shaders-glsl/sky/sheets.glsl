// Clouds that are thin enough to be drawn as sheets: cirrus, and the mottling of the overcast. Both
// keep their height above the eye.
#ifndef SKY_SHEETS
#define SKY_SHEETS

#include "lib/noise_texture.glsl"
#include "sky/cloud_sunlight.glsl"

// Where a ray meets a sheet.
struct SheetPoint {
    vec2 uv;  // in periods
    float footprint;
    float distance_m;
};

SheetPoint sheet_point(vec3 direction, float height_m, float width_rad) {
    float distance_m = distance_to_climb(max(direction.y, 0.0), height_m);
    float footprint_m = distance_m * width_rad * inversesqrt(rise_after(direction.y, height_m));
    vec2 point_m = sky_frame.layer.sheet_origin_m + frame.eye.xz + direction.xz * distance_m;
    return SheetPoint(point_m / SHEET_PERIOD_M, footprint_m / SHEET_PERIOD_M, distance_m);
}

// Noise about 0. The matrix turns and stretches it, and holds whole numbers so that it keeps the period.
vec4 sheet_noise(SheetPoint at, mat2 repeats, vec2 warp) {
    return filtered_noise(repeats * at.uv + warp, at.footprint * max(length(repeats[0]), length(repeats[1]))) - 0.5;
}

// Lays cirrus over `sky`, whose alpha is what shows of the sun. Ice falls from its patches and is drawn
// out by the wind, into fibres that run one way and bend together.
vec4 with_cirrus(vec4 sky, vec3 direction, float width_rad) {
    const float HEIGHT_M = 9000.0;
    const mat2 STREAKS = mat2(3, 0, 4, 1), FIBRES = mat2(17, 2, 23, 1), TUFTS = mat2(11, -5, 9, 7);
    // How far the broad pattern bends the streaks, and the tufts ruffle the fibres, in their periods.
    const float BEND = 0.3, RUFFLE = 0.1;
    // The fibres are this many times as close as the streaks, and so bend that much more.
    const float FIBRES_PER_STREAK = 5.7;
    // What patches, streaks, tufts and fibres each add to the amount of ice.
    const vec4 WEIGHTS = vec4(2.0, 1.3, 0.45, 0.6);
    const vec2 AMOUNT = vec2(-0.25, 0.65);  // where there is least cirrus, and most
    const float FIBRE_CONTRAST = 1.6;
    const float THICKEST = 0.4;        // an optical depth, straight up
    const float FADE_IN = 0.15;        // of `sky_frame.cirrus`
    const float CLARITY_M = 90000.0;   // haze hides it over this distance
    const float GRAZING_RISE = 0.05;   // keeps the path through it finite
    // Ice scatters a part forwards, and by eye this much evenly.
    const float ANISOTROPY = 0.75, FORWARD_SHARE = 0.4, EVEN_PHASE = 0.13;
    // A coarse mip, so that streaks bend smoothly.
    const float PATCH_FOOTPRINT = 2.0 / float(NOISE_SIDE);

    SheetPoint at = sheet_point(direction, HEIGHT_M, width_rad);
    vec4 patches = filtered_noise(at.uv, max(at.footprint, PATCH_FOOTPRINT)) - 0.5;
    vec2 bend = vec2(BEND * patches.r, 0.0);
    vec4 tufts = sheet_noise(at, TUFTS, vec2(0.0));
    float streaks = sheet_noise(at, STREAKS, bend).g;
    float fibres = sheet_noise(at, FIBRES, FIBRES_PER_STREAK * bend + RUFFLE * tufts.rg).g;
    float amount = dot(WEIGHTS, vec4(patches.g, streaks, tufts.g, fibres)) + within(AMOUNT, sky_frame.cirrus);
    float depth = THICKEST * square(saturate(amount)) * max(1.0 + FIBRE_CONTRAST * fibres, 0.0) * saturate(sky_frame.cirrus / FADE_IN);
    float opacity = (1.0 - exp(-depth / (direction.y + GRAZING_RISE))) * overcast_transmittance();

    float phase = FORWARD_SHARE * henyey_greenstein(dot(direction, frame.sun), ANISOTROPY) + EVEN_PHASE;
    vec3 radiance = sunlight_at_cloud(direction, at.distance_m) * phase + light.from_above;
    return vec4(mix(sky.rgb, radiance, opacity * exp(-at.distance_m / CLARITY_M)), 1.0 - opacity);
}

// A factor on the overcast's radiance, with a mean of about 1: broad swells, and rolls on them that
// are dark where they hang low.
float mottling(vec3 direction, float width_rad) {
    const mat2 SWELLS = mat2(2, 1, -1, 2), ROLLS = mat2(8, 3, -4, 11), SHREDS = mat2(29, -16, 19, 35);
    const vec3 CONTRAST = vec3(1.5, 1.0, 0.4);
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
