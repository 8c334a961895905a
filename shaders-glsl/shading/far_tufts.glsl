// The tufts of the far field. A pattern that lay on the ground would be seen as level streaks, but tufts stand
// up and hide what is behind them. So theirs is on upright slices of the world, each about as far from the next
// as a tuft hides, and the eye sees the last one that its ray passes.
#ifndef SHADING_FAR_TUFTS
#define SHADING_FAR_TUFTS

#include "grass/canopy.glsl"

// The relief of tufts (x) and of single plants (y), normally distributed, and the share that a rank tussock covers (z). Slices
// are square to the X of `point` and `to_eye`, and 2 to the `level` metres apart. `rise` is the sine of the ray's angle to the ground.
vec3 slice_relief(vec2 point, vec2 to_eye, float rise, int level, vec2 period_m, float footprint_m, float rarity) {
    const float EVEN_SIGMA = 0.29;
    // A tussock stands where its noise passes `rarity`, and more higher up. Single plants fringe its edge.
    const float PER_HEIGHT = 1.7, FRINGE = 0.38, EDGE = 0.3;
    float spacing_m = ldexp(1.0, level);
    float slice = floor(point.x / spacing_m) + float(to_eye.x > 0.0);
    float back_m = (slice * spacing_m - point.x) / to_eye.x;
    vec2 on_slice = vec2(point.y + back_m * to_eye.y, back_m * rise);
    vec2 offset = unit2(hash_mix(uint(int(slice * spacing_m * 4.0)) % uint(4 * CLUMP_PERIOD_M)));
    vec3 relief = (filtered_noise(on_slice / period_m + offset, footprint_m / period_m.x).rag - 0.5) / vec3(NOISE_SIGMA, EVEN_SIGMA, NOISE_SIGMA);
    // The ray's height on the slice, as a share of what that shows. A tussock is darkest at its foot, and some are paler.
    const float TOP_LOSS = 0.55, DEPTH = 0.7, DEPTH_SPREAD = 0.3;
    float up = abs(back_m * to_eye.x) / spacing_m;
    float rank = relief.z + FRINGE * relief.y - PER_HEIGHT * square(up) - rarity;
    return vec3(relief.xy, ramp(-EDGE, EDGE, rank) * (1.0 - TOP_LOSS * up) * saturate(DEPTH - DEPTH_SPREAD * relief.x));
}

// What multiplies the far field of plants. The first three average to 1.
struct Tufts {
    float sun;
    float sky;
    float heads;
    vec3 tint;  // of a tussock
};

const Tufts NO_TUFTS = Tufts(1.0, 1.0, 1.0, vec3(1.0));

// `footprint_m` is a pixel's width.
Tufts tufts_in(Canopy canopy, vec3 ground_normal, vec3 to_eye, float footprint_m) {
    // From steeper than this, the pattern on the ground is the true one.
    const vec2 SHOWN_RISE = vec2(0.35, 0.6);
    const float LEAST_RISE = 0.01;
    // A slice shows this share of the plants' height, and no fewer pixels than these.
    const float SLICE_HEIGHTS = 1.2, LEAST_SLICE_PX = 4.0;
    // The pattern repeats after so many heights of the plants, and is this much taller than wide.
    const float PERIOD_HEIGHTS = 14.0, UPRIGHT = 1.3;
    // The contrast of tufts and of single plants, each in any stand and in an uneven one; and that of their heads.
    const vec2 TUFTS = vec2(0.05, 0.06), PLANTS = vec2(0.12, 0.115);
    const float HEADS = 0.55;
    // Tussocks come in over this unevenness, which a crop lacks, and multiply the colour by this.
    const vec2 RANK_UNEVEN = vec2(0.35, 0.6);
    const vec3 RANK_TINT = vec3(0.38, 0.5, 0.55);
    // They grow in drifts, and where the grass is lush. They are lost as a pixel grows over these shares of the plants' height.
    const float RARITY = 1.55, PER_DRYNESS = 0.35, PER_DRIFT = 0.8, DRIFT_PERIOD_M = 512.0;
    const vec2 RANK_FOOTPRINT = vec2(0.4, 1.6);
    // Against the sun their lit sides are hidden, and they lose this much of it.
    const float BACKLIT_LOSS = 0.45;
    // The sky lights them from all sides, and gives them this share of the contrast that the sun does.
    const float IN_SKY = 0.45;
    // The two sets of slices share the bearings whose squared cosine is in this range.
    const vec2 DIAGONAL = vec2(0.4, 0.6);
    uint kind = canopy.dominant;
    float rise = max(dot(to_eye, ground_normal), LEAST_RISE);
    if (rise >= SHOWN_RISE.y) return NO_TUFTS;

    float height_m = within(species[kind].height_m, 0.5);
    vec2 period_m = exp2(round(log2(PERIOD_HEIGHTS * height_m))) * vec2(1.0, UPRIGHT);
    float level = max(log2(max(SLICE_HEIGHTS * height_m, LEAST_SLICE_PX * footprint_m) / rise), -2.0);
    float along_x = ramp(DIAGONAL.x, DIAGONAL.y, square(direction_of(to_eye.xz).x));
    vec2 point = pattern_point(canopy.point, CLUMP_PERIOD_M);
    float rarity = RARITY + PER_DRYNESS * canopy.plants.site.dryness + PER_DRIFT * site_noise(point, footprint_m, vec2(2.0, -1.0), DRIFT_PERIOD_M).y;
    vec3 relief = vec3(0.0);
    // The squares of the first two's weights sum to 1, which keeps their contrast.
    for (int coarser = 0; coarser < 2; coarser++) {
        vec2 shares = (coarser == 0 ? 1.0 - fract(level) : fract(level)) * vec2(along_x, 1.0 - along_x);
        int whole = int(floor(level)) + coarser;
        if (along_x > 0.0) relief += sqrt(shares.x) * slice_relief(point, to_eye.xz, rise, whole, period_m, footprint_m, rarity);
        if (along_x < 1.0) relief += sqrt(shares.y) * slice_relief(point.yx, to_eye.zx, rise, whole, period_m, footprint_m, rarity);
    }
    relief *= fade_out(SHOWN_RISE.x, SHOWN_RISE.y, rise);
    float uneven = species[kind].uneven;
    float contrast = dot(relief.xy, vec2(TUFTS.x, PLANTS.x) + vec2(TUFTS.y, PLANTS.y) * uneven);
    vec3 gains = 1.0 + clamp(vec3(contrast * (1.0 - BACKLIT_LOSS * saturate(-dot(to_eye, frame.sun))), contrast * IN_SKY, HEADS * uneven * relief.y), -0.8, 0.8);
    float rank = saturate(relief.z) * ramp(RANK_UNEVEN.x, RANK_UNEVEN.y, uneven) * fade_out(RANK_FOOTPRINT.x, RANK_FOOTPRINT.y, footprint_m / height_m)
               * fade_out(0.0, 0.5 * FLAT_LEAN, length(canopy.laid));
    return Tufts(gains.x, gains.y, gains.z, mix(vec3(1.0), RANK_TINT, rank));
}

#endif
