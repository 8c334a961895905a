// The tufts of the far field. A pattern that lay on the ground would be seen as level streaks, but tufts stand
// up and hide what is behind them. So theirs is on upright slices of the world, each about as far from the next
// as a tuft hides, and the eye sees the last one that its ray passes.
#ifndef SHADING_FAR_TUFTS
#define SHADING_FAR_TUFTS

#include "grass/stand.glsl"

// The relief of tufts (x) and of single plants (y), normally distributed. Slices are square to the X of `point` and `to_eye`,
// and 2 to the `level` metres apart. `rise` is the sine of the ray's angle to the ground.
vec2 slice_relief(vec2 point, vec2 to_eye, float rise, int level, vec2 period_m, float footprint_m) {
    const float EVEN_SIGMA = 0.29;
    float spacing_m = ldexp(1.0, level);
    float slice = floor(point.x / spacing_m) + float(to_eye.x > 0.0);
    float back_m = (slice * spacing_m - point.x) / to_eye.x;
    vec2 on_slice = vec2(point.y + back_m * to_eye.y, back_m * rise);
    vec2 offset = unit2(hash_mix(uint(int(slice * spacing_m * 4.0)) % uint(4 * CLUMP_PERIOD_M)));
    return (filtered_noise(on_slice / period_m + offset, footprint_m / period_m.x).ra - 0.5) / vec2(NOISE_SIGMA, EVEN_SIGMA);
}

// Multiplies the light on a species' far field, and averages to 1. `footprint_m` is a pixel's width.
float tuft_shading(uint kind, vec2 local, vec3 ground_normal, vec3 to_eye, float footprint_m) {
    // From steeper than this, the pattern on the ground is the true one.
    const vec2 SHOWN_RISE = vec2(0.35, 0.6);
    const float LEAST_RISE = 0.01;
    // A slice shows this share of the plants' height, and no fewer pixels than these.
    const float SLICE_HEIGHTS = 1.2, LEAST_SLICE_PX = 4.0;
    // The pattern repeats after so many heights of the plants, and is this much taller than wide.
    const float PERIOD_HEIGHTS = 14.0, UPRIGHT = 1.3;
    // The contrast of tufts in any stand and in an uneven one, and that of single plants.
    const float TUFTS = 0.02, PER_UNEVEN = 0.115, PLANTS = 0.088;
    // Against the sun their lit sides are hidden, and they lose this much of it.
    const float BACKLIT_LOSS = 0.45;
    // The two sets of slices share the bearings whose squared cosine is in this range.
    const vec2 DIAGONAL = vec2(0.4, 0.6);
    float rise = max(dot(to_eye, ground_normal), LEAST_RISE);
    if (rise >= SHOWN_RISE.y) return 1.0;

    float height_m = within(species[kind].height_m, 0.5);
    vec2 period_m = exp2(round(log2(PERIOD_HEIGHTS * height_m))) * vec2(1.0, UPRIGHT);
    float level = max(log2(max(SLICE_HEIGHTS * height_m, LEAST_SLICE_PX * footprint_m) / rise), -2.0);
    float along_x = ramp(DIAGONAL.x, DIAGONAL.y, square(direction_of(to_eye.xz).x));
    vec2 point = pattern_point(local, CLUMP_PERIOD_M);
    vec2 relief = vec2(0.0);
    // Their weights' squares sum to 1, which keeps the contrast.
    for (int coarser = 0; coarser < 2; coarser++) {
        float share = coarser == 0 ? 1.0 - fract(level) : fract(level);
        int whole = int(floor(level)) + coarser;
        if (along_x > 0.0) relief += sqrt(share * along_x) * slice_relief(point, to_eye.xz, rise, whole, period_m, footprint_m);
        if (along_x < 1.0) relief += sqrt(share * (1.0 - along_x)) * slice_relief(point.yx, to_eye.zx, rise, whole, period_m, footprint_m);
    }
    float contrast = dot(relief, vec2(TUFTS + PER_UNEVEN * species[kind].uneven, PLANTS)) * fade_out(SHOWN_RISE.x, SHOWN_RISE.y, rise);
    return 1.0 + clamp(contrast * (1.0 - BACKLIT_LOSS * saturate(-dot(to_eye, frame.sun))), -0.8, 0.8);
}

#endif
