// The light that a point inside a cumulus sends to the eye.
#ifndef SKY_CUMULUS_LIGHT
#define SKY_CUMULUS_LIGHT

#include "sky/cumulus.glsl"
#include "sky/sky.glsl"
#include "sky/sunlight.glsl"

// The optical depth towards the sun, from samples that lie farther apart and see less detail as they go.
float sunward_depth(vec3 at, float depth_m, float edge_m, vec4 weights) {
    const int SAMPLES = 6;
    const float FIRST_M = 14.0;
    const float GROWTH = 2.6;
    float optical_depth = 0.0;
    float before_m = 0.0;
    float reach_m = FIRST_M;
    for (int index = 0; index < SAMPLES; index++) {
        vec3 point = at + frame.sun * reach_m;
        float heap_m = heap_depth_m(point);
        vec4 seen = weights * step(vec4(float(index)), vec4(5.0, 3.0, 1.0, 0.0));
        float next_m = cloud_depth_m(point, heap_m, billows(point, heap_m, seen));
        // The blur stands for all the paths that scattered light takes round the straight one.
        const float BLUR = 0.15;
        float width_m = edge_m + BLUR * reach_m;
        optical_depth += (reach_m - before_m) * mean_density(depth_m / width_m, next_m / width_m);
        depth_m = next_m;
        before_m = reach_m;
        reach_m *= GROWTH;
    }
    return EXTINCTION_PER_M * optical_depth;
}

// The share of the sun's irradiance that becomes radiance towards the eye. Each octave of scattering
// reaches deeper than the last and remembers less of its direction (Wrenninge et al., "Oz: The Great
// and Volumetric", 2013). The last is diffusion, which falls off as in a two-stream slab.
float scattered_share(float cosine, float optical_depth, float enclosure) {
    float single = mix(henyey_greenstein(cosine, 0.85), henyey_greenstein(cosine, -0.2), 0.35);
    float few = henyey_greenstein(cosine, 0.5);
    return 0.9 * single * exp(-optical_depth) + 0.9 * few * exp(-0.25 * optical_depth)
         + 0.25 * enclosure / (1.0 + optical_depth * (0.2 + 0.004 * optical_depth));
}

// What is the same for all the points that a ray meets in one cloud.
struct CloudLight {
    vec3 sun;  // irradiance
    vec3 from_above;
    vec3 from_below;
};

CloudLight cloud_light(vec3 direction, float distance_m) {
    // A far cloud has its own horizon, so those towards the sunset stay lit for longest.
    float altitude_km = 1e-3 * along_ray(vec3(frame.origin), direction, distance_m).y;
    float rise = frame.sun.y + 2.0 * CURVE_PER_M * distance_m * dot(direction.xz, frame.sun.xz);
    vec3 sun = key_irradiance() * sun_transmittance(max(altitude_km, 0.0), rise) * (overcast_transmittance() * light.exposure);
    return CloudLight(sun, ambient_light(UP), ambient_light(-UP));
}

vec3 cumulus_radiance(vec3 at, vec3 direction, CloudLight lights, float footprint_m) {
    vec4 weights = billow_weights(footprint_m);
    float heap_m = heap_depth_m(at);
    vec4 billow = billows(at, heap_m, weights);
    float optical_depth = sunward_depth(at, cloud_depth_m(at, heap_m, billow), edge_width_m(at, billow), weights);

    // Diffuse light leaks out of a billow that juts, and gathers in a crease: the "powder" look.
    float enclosure = clamp(1.0 - dot(billow, vec4(0.04, 0.06, 0.05, 0.03)), 0.6, 1.2);
    // The heaps overhead hide the sky.
    const vec2 OVERHEAD_M = vec2(150.0, 450.0);
    float overhead_m = max(heap_depth_m(at + UP * OVERHEAD_M.x) + 60.0, 0.0) + max(heap_depth_m(at + UP * OVERHEAD_M.y) + 60.0, 0.0);
    float open = 1.0 / (1.0 + overhead_m / 200.0) * clamp(1.0 + dot(billow, vec4(0.08, 0.1, 0.06, 0.03)), 0.5, 1.3);
    return lights.sun * scattered_share(dot(direction, frame.sun), optical_depth, enclosure)
         + lights.from_above * mix(0.2, 0.9, open) + lights.from_below * 0.3;
}

#endif
