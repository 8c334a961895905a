// How plants vary from place to place: the richness of the soil, matted and worn places, each
// species' patches, and the lines that machines leave. Roots and the far field both read it.
#ifndef GRASS_STAND
#define GRASS_STAND

#include "grass/species.glsl"
#include "lib/view.glsl"

// Without plants in the scene, all that shades them is compiled out.
layout(constant_id = 1) const bool HAS_PLANTS = false;
// With plants alone, so is all that shades blades.
layout(constant_id = 2) const bool ONLY_PLANTS = false;

// The standard deviation of the noise texture's fractal channels.
const float NOISE_SIGMA = 0.11;

// What all species share at a point.
struct Site {
    float richness;  // normally distributed round 0
    float dryness;   // the same, and high where it is poor
    float wear;      // from 0 to 1
    vec2 matting;    // the lean of a species that mats wholly, in radians along X and Z
    vec2 point;      // in the patterns
    float filter_m;  // the width that these are means over
};

// Three normally distributed values, whose broadest features are an eighth of `period_m` across.
// `turn` has whole elements, so that it hides the tiling and keeps the period.
vec3 site_noise(vec2 point, float footprint_m, vec2 turn, float period_m) {
    vec2 uv = mat2(turn, perpendicular(turn)) * point / period_m;
    return (filtered_noise(uv, footprint_m * length(turn) / period_m).rgb - 0.5) / NOISE_SIGMA;
}

// From high up, many repeats of a pattern are seen at once, as a lattice. So past the plants that are drawn, patterns are
// gently warped, and lose their finest part. This is how far that has set in.
float untiled_share(float distance_m) {
    const vec2 SETS_IN_M = vec2(120.0, 450.0);
    return ramp(SETS_IN_M.x, SETS_IN_M.y, distance_m);
}

vec2 untiled_point(vec2 point, float distance_m) {
    const float PERIOD_M = 512.0, MIP = 3.0, SIGMA_M = 4.5;
    float share = untiled_share(distance_m);
    return share == 0.0 ? point : point + (textureLod(noise_texture, point / PERIOD_M, MIP).gr - 0.5) * (share * SIGMA_M / NOISE_SIGMA);
}

// Far off and at a slant, a line of sight passes through tuft after tuft, and sees their mean. This is the width of
// the filter that does the same to a pattern on the ground. `footprint_m` is a pixel's width there.
float hidden_width_m(float footprint_m, float rise, float distance_m) {
    const vec2 SETS_IN_M = vec2(15.0, 70.0);
    const float TUFT_M = 0.34, GRAZING_RISE = 0.2, UNTILED_PX = 2.2;
    return max(footprint_m * mix(1.0, UNTILED_PX, untiled_share(distance_m)),
               ramp(SETS_IN_M.x, SETS_IN_M.y, distance_m) * TUFT_M * (1.0 - rise) / (max(rise, 0.0) + GRAZING_RISE));
}

// `point` is as for `clump_at`, and `filter_m` is a pixel's width there, a `hidden_width_m`, or 0.
Site site_at(vec2 point, float filter_m) {
    // Tufts, dung and mole hills; the spread of one clone; and the lie of the soil.
    vec3 fine = site_noise(point, filter_m, vec2(2.0, 1.0), 8.0);
    vec3 middle = site_noise(point, filter_m, vec2(3.0, -2.0), 64.0);
    vec3 broad = site_noise(point, filter_m, vec2(1.0, 2.0), 256.0);
    // Where richness passes these, cattle leave the grass and it stands in rank tufts.
    const vec2 RANK = vec2(1.2, 2.2);
    const vec2 MATTED = vec2(0.7, 1.9);
    const vec2 WORN = vec2(1.1, 2.2);
    // Animals' paths follow a contour of the broad noise. These are their half width, how ragged they
    // are, and the pixels' widths over which they fade.
    const vec2 PATH_SIGMAS = vec2(0.04, 0.13);
    const float PATH_RAGGED = 0.03;
    const vec2 PATH_FOOTPRINT_M = vec2(0.3, 0.9);
    // All plants swirl this much, and matted ones this much, in radians.
    const vec2 MATTING_LEAN = vec2(0.6, 1.8);

    Site site;
    site.point = point;
    site.filter_m = filter_m;
    site.richness = 0.62 * fine.x + 0.62 * middle.y + 0.5 * broad.x;
    site.richness += smoothstep(RANK.x, RANK.y, site.richness);
    site.wear = smoothstep(WORN.x, WORN.y, 0.7 * broad.y - 0.6 * middle.y - 0.3 * fine.x);
    float path = fade_out(PATH_SIGMAS.x, PATH_SIGMAS.y, abs(broad.z + PATH_RAGGED * fine.y)) * ramp(-0.3, 0.4, broad.y)
               * fade_out(PATH_FOOTPRINT_M.x, PATH_FOOTPRINT_M.y, filter_m);
    site.wear = max(site.wear, path);
    site.dryness = 0.5 * middle.z + 0.5 * broad.z + 0.35 * fine.z - 0.4 * site.richness + site.wear;
    vec2 swirl = fine.yz + 0.8 * vec2(middle.z, -broad.y);
    float matted = smoothstep(MATTED.x, MATTED.y, 0.8 * middle.x + 0.5 * fine.x + path);
    site.matting = swirl * (inversesqrt(dot(swirl, swirl) + 0.5) * within(MATTING_LEAN, matted));
    return site;
}

// Multiplies the height of a species' plants.
float site_stature(uint kind, Site site) {
    // Doublings for each standard deviation of richness, and the height lost where it is most worn.
    const float RESPONSE = 0.62;
    const float WORN_AWAY = 0.8;
    float gain = exp2(RESPONSE * species[kind].uneven * site.richness);
    return min(gain, MAX_SITE_STATURE) * (1.0 - WORN_AWAY * species[kind].worn * site.wear);
}

// Metres across the rows, counted from a row (x), a tramline (y) and the edge of a stripe (z).
vec3 across_rows(uint kind, vec2 local) { return dot(local, species[kind].across) + species[kind].row_phases_m; }

// The lean that plants have with no wind.
vec2 site_lean(uint kind, Site site, vec2 local, float footprint_m) {
    const float STRIPE_LEAN = 0.48;
    const float STRIPE_EDGE_M = 0.06;
    vec2 lean = site.matting * species[kind].matted;
    float stripe_m = species[kind].row_periods_m.z;
    if (stripe_m > 0.0) {
        float from_edge_m = sin(PI * across_rows(kind, local).z / stripe_m) * stripe_m / PI;
        lean += perpendicular(species[kind].across) * (STRIPE_LEAN * clamp(from_edge_m / (STRIPE_EDGE_M + footprint_m), -1.0, 1.0));
    }
    return lean;
}

// From 0 in the wheel tracks of a tramline to 1 outside them.
float off_tracks(uint kind, vec2 local, float footprint_m) {
    const float HALF_GAUGE_M = 0.9;
    const float HALF_TYRE_M = 0.24;
    const float TRACK_EDGE_M = 0.05;
    float period_m = species[kind].row_periods_m.y;
    if (period_m == 0.0) return 1.0;
    float from_wheel_m = abs(abs(fract(across_rows(kind, local).y / period_m) - 0.5) * period_m - HALF_GAUGE_M);
    float blur_m = TRACK_EDGE_M + 0.5 * footprint_m;
    return 1.0 - fade_out(HALF_TYRE_M - blur_m, HALF_TYRE_M + blur_m, from_wheel_m) * min(HALF_TYRE_M / blur_m, 1.0);
}

// The share of its density that a species has: in its patches, where it is not worn, and off the
// wheel tracks.
float site_presence(uint kind, Site site, vec2 local, float footprint_m) {
    const float WORN_BARE = 0.85;
    const float PATCH_EDGE = 0.45;  // in standard deviations
    float presence = 1.0 - WORN_BARE * species[kind].worn * site.wear;
    float cover = species[kind].patch_cover;
    if (cover < 1.0) {
        float footprint = site.filter_m * species[kind].patches_per_m;
        float noise = (filtered_noise(site.point * species[kind].patches_per_m + species[kind].patch_offset, footprint).g - 0.5) / NOISE_SIGMA;
        float inside = smoothstep(-PATCH_EDGE, PATCH_EDGE, noise - species[kind].patch_edge);
        presence *= mix(inside, cover, smoothstep(0.02, 0.12, footprint));
    }
    return presence * off_tracks(kind, local, footprint_m);
}

// The share of a species' plants that are drawn at a distance, with the far field standing in for
// the rest. It is above 1 where none is left out.
float plant_share(uint kind, float distance_m) {
    float past = max(distance_m, 0.01) / species[kind].thinning_m;
    return fade_out(0.6 * PLANT_REACH, PLANT_REACH, past) * fade_out(0.7, 1.0, distance_m / grass_frame.distance_m) / square(past);
}

float plant_dryness(uint kind, Site site) { return 2.0 * species[kind].uneven * site.dryness; }

// As `leaf_transmittance` where a plant is green. Where it is yellow, it has no chlorophyll to tint the light.
vec3 foliage_transmittance(vec3 albedo, float translucency) {
    const vec2 RED_OVER_GREEN = vec2(0.9, 1.25);
    const vec3 STRAW_TINT = vec3(1.5, 1.3, 0.85);
    return mix(leaf_transmittance(albedo, translucency), albedo * STRAW_TINT * translucency, ramp(RED_OVER_GREEN.x, RED_OVER_GREEN.y, albedo.r / (albedo.g + 1e-6)));
}

// The share of its living leaves that a plant has lost to drought.
float parched_share(float dryness) {
    const float ONSET = 0.6, PER_SIGMA = 0.14;
    return saturate(PER_SIGMA * (dryness - ONSET));
}

// Heads change colour by this share of the dryness.
const float HEAD_DRYING = 0.7;

// Multiplies the colour of foliage: rich places are a deep blue-green, and dry ones yellow.
vec3 dryness_tint(float dryness) {
    const vec3 DOUBLINGS = vec3(0.17, 0.11, 0.08);  // for each standard deviation
    return exp2(DOUBLINGS * dryness);
}

#endif
