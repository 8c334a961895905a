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
const vec4 BILLOW_M = vec4(52.0, 21.0, 8.0, 2.6);
// Billows reach no farther than this out of a heap, or this far below the base.
const float BILLOW_REACH_M = 130.0;
const float BASE_SAG_M = 60.0;
// Of the thick of a cloud.
const float EXTINCTION_PER_M = 0.05;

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

// Those with no weight are not read.
vec4 billows(vec3 at, float heap_m, vec4 weights) {
    // Sliding the finer octaves by the distance field hides that they repeat.
    vec3 uvw = at / CLOUD_PERIOD_M;
    vec3 slid = uvw + heap_m * vec3(0.3, -0.2, 0.25) / CLOUD_PERIOD_M;
    vec4 values = vec4(0.0);
    values.x = textureLod(cloud_noise, uvw.xzy * BILLOW_REPEATS.x, 0.0).x;
    if (weights.y > 0.0) values.y = textureLod(cloud_noise, slid.zxy * BILLOW_REPEATS.y, 0.0).x;
    if (weights.z > 0.0) values.z = textureLod(cloud_noise, slid.xyz * BILLOW_REPEATS.z, 0.0).x;
    if (weights.w > 0.0) values.w = textureLod(cloud_noise, slid.zyx * BILLOW_REPEATS.w, 0.0).x;
    return values * weights;
}

// Metres inside the cloud itself.
float cloud_depth_m(vec3 at, float heap_m, vec4 billow) {
    // The base is as rough as this share of each octave.
    const vec4 BASE_ROUGHNESS = vec4(0.25, 0.4, 0.6, 0.8);
    // It meets the sides in a curve of about this size.
    const float RIM_M = 90.0;
    float side_m = heap_m + dot(billow, BILLOW_M);
    float base_m = at.y + dot(billow, BILLOW_M * BASE_ROUGHNESS);
    return min(side_m, base_m) - 0.25 * RIM_M * square(saturate(1.0 - abs(side_m - base_m) / RIM_M));
}

// The depth over which a cloud thickens. Rising tops are crisp, and the base and its rim are ragged.
float edge_width_m(vec3 at, vec4 billow) {
    const float CRISP_M = 12.0;
    const float RAGGED_M = 130.0;
    const float RAGGED_HEIGHT_M = 260.0;
    const float CREASE_M = 90.0;  // creases are ragged this much higher, for each unit of their depth
    return mix(CRISP_M, RAGGED_M, square(saturate(1.0 - (at.y + CREASE_M * billow.x) / RAGGED_HEIGHT_M)));
}

// The mean density, from 0 to 1, between two depths that are given in edge widths. Taking the depth as
// linear between samples is what spares the march both bands and noise.
float mean_density(float from, float to) {
    vec2 ends = vec2(from, to);
    vec2 clamped = clamp(ends, 0.0, 1.0);
    vec2 integrals = 0.5 * clamped * clamped + max(ends - 1.0, 0.0);
    return abs(to - from) < 1e-2 ? clamped.x : (integrals.y - integrals.x) / (to - from);
}

#endif
