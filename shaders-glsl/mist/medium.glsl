// The mist's density: two layers that thin exponentially with height.
#ifndef MIST_MEDIUM
#define MIST_MEDIUM

#include "lib/noise_texture.glsl"
#include "mist/shared.glsl"
#include "terrain/ground.glsl"

// In each pair, x is for the valley haze and y for the ground mist.
struct Medium {
    vec2 base_per_m;  // extinction at the layer's base and below
    vec2 scale_m;     // the height in which that falls by a factor of e
    vec2 rise;        // above the base, in such heights
    float above_ground_m;
};

// Round 0, and mostly within 1 of it.
vec2 bank_noise(MistPattern pattern, vec2 point, float footprint_m) {
    const float GAIN = 5.0;
    return GAIN * (filtered_noise(pattern.offset + point * pattern.repeats_per_m, footprint_m * pattern.repeats_per_m).rg - 0.5);
}

Medium medium_at(vec3 position, float footprint_m) {
    // At full patchiness, a bank is this much denser and this much deeper than the mean, and the
    // haze's top swells by this many of its scale heights.
    const float DENSER = 1.0, DEEPER = 0.6, SWELL = 1.5;
    vec2 fine = bank_noise(mist_frame.banks, position.xz, footprint_m);
    vec2 broad = bank_noise(mist_frame.broad_banks, position.xz, footprint_m);
    float bank = mist_frame.patchiness * clamp(fine.x + broad.x, -1.0, 1.0);
    float swell = mist_frame.patchiness * SWELL * mix(broad.y, fine.y, 0.25);

    float ground_m = ground_height(position.xz);
    // Cold air drains off slopes, and takes the mist with it. These are the cosines of 28 and 12 degrees.
    const vec2 DRAINING = vec2(0.88, 0.98);
    float lying = smoothstep(DRAINING.x, DRAINING.y, ground_normal(position.xz, map_lod(position.xz)).y);
    Medium medium;
    medium.above_ground_m = position.y - ground_m;
    medium.base_per_m = vec2(mist_frame.valley_per_m, mist_frame.ground_per_m * lying * (1.0 + DENSER * bank));
    medium.scale_m = vec2(mist_frame.fade_m, mist_frame.height_m * (1.0 + DEEPER * bank));
    medium.rise = (position.y - vec2(mist_frame.level_m, max(ground_m, terrain_frame.water_level_m))) / medium.scale_m - vec2(swell, 0.0);
    return medium;
}

vec2 thinning(vec2 rise) { return exp(-max(rise, 0.0)); }

// The mean extinction on the line between two points. It is exact over a plane, so however long a
// step is, it cannot pass through a thin layer unseen.
float mean_extinction_per_m(Medium from, Medium to) {
    // Over less of a climb than this, the integral's two ends cancel to rounding error.
    const float LEVEL = 0.02;
    vec2 climb = to.rise - from.rise;
    vec2 integral = min(to.rise, 0.0) - min(from.rise, 0.0) + (thinning(from.rise) - thinning(to.rise));
    vec2 mean = mix(integral / climb, thinning(0.5 * (from.rise + to.rise)), lessThan(abs(climb), vec2(LEVEL)));
    return dot(0.5 * (from.base_per_m + to.base_per_m), mean);
}

float extinction_per_m(Medium medium) { return dot(medium.base_per_m, thinning(medium.rise)); }

// The optical depth straight up from a point.
float depth_overhead(Medium medium) { return dot(medium.base_per_m * medium.scale_m, thinning(medium.rise) - min(medium.rise, 0.0)); }

#endif
