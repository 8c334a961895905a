// The light that a point inside a cumulus sends to the eye. Its constants are matched to photographs.
#ifndef SKY_CUMULUS_LIGHT
#define SKY_CUMULUS_LIGHT

#include "sky/cloud_sunlight.glsl"
#include "sky/cumulus.glsl"

// What lies between a point and the sun.
struct Sunward {
    float optical_depth;
    float facing;  // about the cosine between the sun and the normal of the surface near by
};

// Samples lie farther apart, and see fewer octaves, as they go.
Sunward look_sunward(vec3 at, float depth_m, vec4 weights) {
    const int SAMPLES = 5;
    const vec4 SAMPLES_BY_OCTAVE = vec4(4.0, 3.0, 1.0, 0.0);
    const float FIRST_M = 18.0;
    const float GROWTH = 3.0;
    // The first few samples say which way the surface faces.
    const int FACING_SAMPLES = 3;
    // Edges widen by this share of the distance, for the paths that light takes round the straight one.
    const float BLUR = 0.06;
    Sunward sunward = Sunward(0.0, 0.0);
    float before_m = 0.0;
    float reach_m = FIRST_M;
    for (int index = 0; index < SAMPLES; index++) {
        vec3 point = at + frame.sun * reach_m;
        CloudPoint cloud = cloud_point(point, heap_depth_m(point), weights * step(float(index) + 0.5, SAMPLES_BY_OCTAVE));
        float edge_m = cloud.edge_m + BLUR * reach_m;
        float step_m = reach_m - before_m;
        sunward.optical_depth += extinction_per_m(point.y) * step_m * mean_density(depth_m / edge_m, cloud.depth_m / edge_m);
        if (index < FACING_SAMPLES) sunward.facing += saturate((depth_m - cloud.depth_m) / step_m) / float(FACING_SAMPLES);
        depth_m = cloud.depth_m;
        before_m = reach_m;
        reach_m *= GROWTH;
    }

    // Under a low sun, other clouds cast shadows from farther off. They are taken as blurred heaps.
    const vec2 NEIGHBOURS_M = vec2(2900.0, 5200.0);
    const vec2 NEIGHBOUR_EDGE_M = vec2(-250.0, 150.0);
    const float NEIGHBOUR_DEPTH = 9.0;
    for (int index = 0; index < 2; index++) {
        vec3 point = along_ray(at, frame.sun, NEIGHBOURS_M[index]);
        if (point.y > layer_top_m()) break;
        sunward.optical_depth += NEIGHBOUR_DEPTH * square(ramp(NEIGHBOUR_EDGE_M.x, NEIGHBOUR_EDGE_M.y, min(heap_depth_m(point), point.y)));
    }
    return sunward;
}

// The share of the sun's irradiance that becomes radiance towards the eye. Each octave of scattering
// reaches deeper than the last and remembers less of its direction (Wrenninge et al., "Oz: The Great
// and Volumetric", 2013).
float scattered_share(float cosine, Sunward sunward, float height_m) {
    // The octaves: once scattered, a few times, and turned back out of the lit side.
    const vec3 WEIGHTS = vec3(0.8, 0.55, 0.24);
    const vec3 ATTENUATIONS = vec3(1.0, 0.35, 0.3);
    // Droplets throw most light forwards, which makes the silver lining, and some back.
    const vec3 ANISOTROPIES = vec3(0.85, -0.2, 0.5);
    const float BACK_SHARE = 0.35;
    // A side that the sun only grazes turns this share as much back.
    const float GRAZED = 0.05;
    // What is left diffuses. It falls off as through a slab, and faster since it leaks from the sides.
    const float DIFFUSE = 0.072;
    const vec2 DIFFUSE_FALLOFF = vec2(0.1, 0.0035);
    // Light that has scattered often leaks out of the base, from up to this high.
    const float LEAKING_M = 150.0;
    const float KEPT_AT_BASE = 0.4;
    float depth = sunward.optical_depth;
    vec3 phases = vec3(mix(henyey_greenstein(cosine, ANISOTROPIES.x), henyey_greenstein(cosine, ANISOTROPIES.y), BACK_SHARE),
                       henyey_greenstein(cosine, ANISOTROPIES.z), mix(GRAZED, 1.0, sunward.facing));
    float kept = mix(KEPT_AT_BASE, 1.0, smoothstep(0.0, LEAKING_M, height_m));
    return dot(WEIGHTS * phases * vec3(1.0, kept, kept), exp(-ATTENUATIONS * depth))
         + kept * DIFFUSE / (1.0 + depth * (DIFFUSE_FALLOFF.x + DIFFUSE_FALLOFF.y * depth));
}

// The share of the sky that a point sees past the heaps over it.
float open_sky(vec3 at) {
    const vec2 OVERHEAD_M = vec2(150.0, 450.0);
    const float SOFTNESS_M = 80.0;
    const float HALVING_M = 220.0;
    vec2 depths_m = vec2(heap_depth_m(at + UP * OVERHEAD_M.x), heap_depth_m(at + UP * OVERHEAD_M.y));
    return 1.0 / (1.0 + dot(max(depths_m + SOFTNESS_M, 0.0), vec2(1.0 / HALVING_M)));
}

// For a point on a ray from the eye.
vec3 cumulus_radiance(vec3 direction, float distance_m, float footprint_m) {
    // The shares of the sky's light that come back from a buried point and an open one, and of the land's.
    const vec2 SKY_SHARE = vec2(0.05, 0.6);
    const float LAND_SHARE = 0.1;
    // Each octave's creases take this much from the light, for each standard deviation.
    const vec4 CREASE_SHADE = vec4(0.05, 0.06, 0.04, 0.02);
    vec3 at = along_ray(cloud_space(frame.eye), direction, distance_m);
    vec4 weights = billow_weights(footprint_m);
    CloudPoint cloud = cloud_point(at, heap_depth_m(at), weights);
    Sunward sunward = look_sunward(at, cloud.depth_m, weights);
    vec3 sun = sunlight_at_cloud(direction, distance_m) * scattered_share(dot(direction, frame.sun), sunward, at.y);
    vec3 ambient = light.from_above * within(SKY_SHARE, open_sky(at)) + light.from_below * LAND_SHARE;
    return sun + ambient * exp(dot(cloud.billows, CREASE_SHADE));
}

#endif
