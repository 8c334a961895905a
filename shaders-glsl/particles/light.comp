#version 460
// Lights each particle once, and puts out those whose fire has no grass to burn.

#include "grass/canopy.glsl"
#include "particles/shared.glsl"
#include "sky/clouds.glsl"
#include "terrain/hill_shadow.glsl"
#include "terrain/water_bodies.glsl"

layout(local_size_x = PARTICLE_GROUP) in;

layout(binding = BIND_PARTICLES) buffer Particles { Particle particles[]; };

void main() {
    // Flames are at their tallest over grass of this height, and half as tall over none.
    const float TALL_FUEL_M = 0.9;
    // The share of its light that smoke or a petal sends on, and how narrowly.
    const float FORWARD_SHARE = 0.45, FORWARD = 0.55;
    if (gl_GlobalInvocationID.x >= particle_frame.count) return;
    Particle particle = particles[gl_GlobalInvocationID.x];
    if (particle.needs_fuel != 0u) {
        Canopy canopy = unmarked_canopy_at(particle.source, map_lod(particle.source), 0.5, 1.0, 0.0);
        bool is_wet = is_under_water(vec3(particle.source.x, ground_height(particle.source), particle.source.y));
        particle.opacity *= is_wet ? 0.0 : saturate(2.0 * canopy.leaf_area);
        particle.stature = mix(0.5, 1.0, saturate(canopy.top_m / TALL_FUEL_M));
    }
    vec3 position = particle.position;
    vec3 ray = direction_of(position - frame.eye);
    float distance_m = sky_frame.is_drawn != 0u ? distance(position, frame.eye) : 0.0;
    vec3 haze = with_haze(vec3(0.0), ray, distance_m);
    vec3 clear = with_haze(vec3(1.0), ray, distance_m) - haze;
    if (particle.kind == PARTICLE_FLAME || particle.kind == PARTICLE_SPARK) {
        particle.color *= clear;
    } else {
        vec2 hills = hill_shadow(position.xz, max(position.y - ground_height(position.xz), 0.0), map_lod(position.xz));
        float forward = (1.0 - square(FORWARD)) / pow(1.0 + square(FORWARD) - 2.0 * FORWARD * dot(ray, frame.sun), 1.5);
        particle.position = particle.color * clear * light.sun * (hills.x * cloud_shadow(position) * mix(1.0, forward, FORWARD_SHARE) * 0.5 / PI);
        particle.color = haze + particle.color * clear * ambient_light(0.4 * UP) * hills.y;
    }
    particles[gl_GlobalInvocationID.x] = particle;
}
