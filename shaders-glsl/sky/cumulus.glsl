// The shape of cumulus: a coarse distance field of heaps, cut off at a flat base and carved by octaves
// of billows. After Schneider's Nubis ("The Real-Time Volumetric Cloudscapes of Horizon Zero Dawn",
// 2015, and "Nubis, Cubed", 2023). Points are in cloud space.
#ifndef SKY_CUMULUS
#define SKY_CUMULUS

#include "sky/cloud_space.glsl"

layout(binding = BIND_CLOUD_FIELD) uniform sampler3D cloud_field;
layout(binding = BIND_CLOUD_NOISE) uniform sampler3D cloud_noise;

const float VOXEL_M = CLOUD_PERIOD_M / float(CLOUD_FIELD_SIDE);
// For each octave: how often it repeats in the field's period, and how far it moves the surface, as
// a standard deviation. The counts share no factor, so the octaves never line up.
const vec4 BILLOW_REPEATS = vec4(23.0, 83.0, 293.0, 1021.0);
const vec4 BILLOW_M = vec4(58.0, 19.0, 5.6, 1.6);
// Billows reach no farther than this out of a heap, or this far below the base.
const float BILLOW_REACH_M = 190.0;
const float BASE_SAG_M = 40.0;
// Depth grows this much faster above the base than inside the sides, which keeps the base flat.
const float BASE_STEEPNESS = 3.4;

float layer_top_m() { return sky_frame.layer.top_m + BILLOW_REACH_M; }

// Metres inside the nearest heap, and negative outside.
float heap_depth_m(vec3 at) {
    float level = clamp(at.y / VOXEL_M, 0.5, float(CLOUD_FIELD_LEVELS) - 0.5);
    return textureLod(cloud_field, vec3(at.xz / CLOUD_PERIOD_M, level / float(CLOUD_FIELD_LEVELS)), 0.0).x;
}

// The weight of each octave, which fades as its billows shrink to the size of `footprint_m`.
vec4 billow_weights(float footprint_m) {
    const float BILLOWS_PER_REPEAT = 5.0;
    vec4 size_m = CLOUD_PERIOD_M / (BILLOWS_PER_REPEAT * BILLOW_REPEATS);
    return clamp(size_m / footprint_m - 1.0, 0.0, 1.0);
}

// The cloud at a point.
struct CloudPoint {
    float depth_m;  // inside its surface
    float broad_m;  // the same, without the two finest octaves
    float edge_m;   // the depth over which it thickens
    vec4 billows;   // each octave, in standard deviations
};

// The two finest octaves are not read where they have no weight.
CloudPoint cloud_point(vec3 at, float heap_m, vec4 weights) {
    // Sliding the finer octaves by the distance field hides that they repeat.
    const vec3 SLIDE = vec3(0.3, -0.2, 0.25);
    vec3 uvw = (at + heap_m * SLIDE) / CLOUD_PERIOD_M;
    vec4 billows = vec4(0.0);
    billows.x = textureLod(cloud_noise, at.xzy * (BILLOW_REPEATS.x / CLOUD_PERIOD_M), 0.0).x;
    billows.y = textureLod(cloud_noise, uvw.zxy * BILLOW_REPEATS.y, 0.0).x;

    // Rising tops are crisp. Low down, and higher in the creases, the cloud is evaporating: its edge
    // is wide, and its finest billows are drawn out into wisps.
    const vec2 RAGGED_HEIGHT_M = vec2(40.0, 520.0);
    const float CREASE_M = 130.0;
    const vec2 EDGE_M = vec2(16.0, 170.0);
    const vec3 WISP_M = vec3(9.0, 4.0, -7.0);
    const vec4 RAGGED_GAIN = vec4(0.05, 0.8, 1.9, 1.6);
    float ragged = fade_out(RAGGED_HEIGHT_M.x, RAGGED_HEIGHT_M.y, at.y + CREASE_M * weights.x * billows.x);
    uvw += WISP_M * (ragged * billows.y / CLOUD_PERIOD_M);
    if (weights.z > 0.0) billows.z = textureLod(cloud_noise, uvw.xyz * BILLOW_REPEATS.z, 0.0).x;
    if (weights.w > 0.0) billows.w = textureLod(cloud_noise, uvw.zyx * BILLOW_REPEATS.w, 0.0).x;
    billows *= weights;

    // The base is as rough as this share of the sides, and meets the sides in a curve of this size.
    const float BASE_ROUGHNESS = 0.75;
    const float RIM_M = 70.0;
    // A soft edge starts this share of its width outside the surface, or it would shrink the cloud.
    const float SPREAD = 0.2;
    float edge_m = within(EDGE_M, ragged);
    vec4 moved_m = billows * BILLOW_M * (1.0 + RAGGED_GAIN * ragged);
    float side_m = heap_m + moved_m.x + moved_m.y + SPREAD * edge_m;
    float base_m = BASE_STEEPNESS * at.y + BASE_ROUGHNESS * (moved_m.x + moved_m.y);
    float broad_m = min(side_m, base_m) - 0.25 * RIM_M * square(saturate(1.0 - abs(side_m - base_m) / RIM_M));
    return CloudPoint(broad_m + moved_m.z + moved_m.w, broad_m, edge_m, billows);
}

// Of the thick of a cloud. Air goes on condensing as it rises, so the tops are the densest.
float extinction_per_m(float height_m) {
    const vec2 PER_M = vec2(0.045, 0.08);
    const float DENSEST_M = 900.0;
    return within(PER_M, saturate(height_m / DENSEST_M));
}

// The mean density, from 0 to 1, between two depths that are given in edge widths. Density is the
// square of depth, and depth is taken as linear between samples, which spares the march bands and noise.
float mean_density(float from, float to) {
    vec2 ends = vec2(from, to);
    vec2 clamped = clamp(ends, 0.0, 1.0);
    vec2 integrals = clamped * clamped * clamped / 3.0 + max(ends - 1.0, 0.0);
    return abs(to - from) < 1e-2 ? clamped.x * clamped.y : (integrals.y - integrals.x) / (to - from);
}

#endif
