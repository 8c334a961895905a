// The light that a point inside a cumulus sends to the eye.
#ifndef SKY_CUMULUS_LIGHT
#define SKY_CUMULUS_LIGHT

#include "sky/cloud_sunlight.glsl"
#include "sky/cumulus.glsl"

// The optical depth towards the sun, from samples that lie farther apart and see less detail as they go.
float sunward_depth(vec3 at, CloudPoint cloud, vec4 weights) {
    const int SAMPLES = 6;
    const float FIRST_M = 14.0;
    const float GROWTH = 2.6;
    float optical_depth = 0.0;
    float before_m = 0.0;
    float depth_m = cloud.depth_m;
    float reach_m = FIRST_M;
    for (int index = 0; index < SAMPLES; index++) {
        vec3 point = at + frame.sun * reach_m;
        vec4 seen = weights * step(vec4(float(index)), vec4(5.0, 3.0, 1.0, 0.0));
        CloudPoint next = cloud_point(point, heap_depth_m(point), seen);
        // The blur stands for all the paths that scattered light takes round the straight one.
        const float BLUR = 0.06;
        float width_m = next.edge_m + BLUR * reach_m;
        optical_depth += extinction_per_m(point.y) * (reach_m - before_m) * mean_density(depth_m / width_m, next.depth_m / width_m);
        depth_m = next.depth_m;
        before_m = reach_m;
        reach_m *= GROWTH;
    }
    return optical_depth;
}

// The share of the sun's irradiance that becomes radiance towards the eye. Each octave of scattering
// reaches deeper than the last and remembers less of its direction (Wrenninge et al., "Oz: The Great
// and Volumetric", 2013). The last is diffusion, which falls off as in a two-stream slab.
float scattered_share(float cosine, float optical_depth, float enclosure) {
    float single = mix(henyey_greenstein(cosine, 0.85), henyey_greenstein(cosine, -0.2), 0.35);
    float few = henyey_greenstein(cosine, 0.5);
    return 0.9 * single * exp(-optical_depth) + 0.8 * few * exp(-0.35 * optical_depth)
         + enclosure * (0.27 * exp(-0.4 * optical_depth) + 0.11 / (1.0 + optical_depth * (0.12 + 0.004 * optical_depth)));
}

vec3 cumulus_radiance(vec3 direction, float distance_m, float footprint_m) {
    vec3 at = along_ray(cloud_space(frame.eye), direction, distance_m);
    vec4 weights = billow_weights(footprint_m);
    CloudPoint cloud = cloud_point(at, heap_depth_m(at), weights);
    vec4 billow = cloud.billows;
    float optical_depth = sunward_depth(at, cloud, weights);

    // Diffuse light leaks out of a billow that juts, and gathers in a crease: the "powder" look.
    float enclosure = clamp(1.0 - dot(billow, vec4(0.04, 0.06, 0.05, 0.03)), 0.6, 1.2);
    // The heaps overhead hide the sky.
    const vec2 OVERHEAD_M = vec2(150.0, 450.0);
    float overhead_m = max(heap_depth_m(at + UP * OVERHEAD_M.x) + 60.0, 0.0) + max(heap_depth_m(at + UP * OVERHEAD_M.y) + 60.0, 0.0);
    float open = 1.0 / (1.0 + overhead_m / 200.0) * clamp(1.0 + dot(billow, vec4(0.08, 0.1, 0.06, 0.03)), 0.5, 1.3);
    return sunlight_at_cloud(direction, distance_m) * scattered_share(dot(direction, frame.sun), optical_depth, enclosure)
         + ambient_light(UP) * mix(0.15, 0.75, open) + ambient_light(-UP) * 0.2;
}

#endif
