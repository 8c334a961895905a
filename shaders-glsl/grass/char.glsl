// What fire leaves on the grass and its ground: char, ash and embers.
#ifndef GRASS_CHAR
#define GRASS_CHAR

#include "grass/canopy.glsl"
#include "lib/surface.glsl"

const vec3 CHAR = vec3(0.014, 0.012, 0.011);

// Leaves blacken as the flames reach them. Those that grow back are green again, long before the ground is.
void char_leaf(inout Surface surface, Canopy canopy) {
    float charred = max(ramp(0.7, 0.97, canopy.burnt), square(saturate(1.3 * canopy.heat)));
    if (charred == 0.0) return;
    // By way of brown.
    surface.albedo = mix(surface.albedo * mix(vec3(1.0), vec3(0.75, 0.4, 0.25), saturate(3.0 * charred)), CHAR, charred);
    surface.transmittance *= square(1.0 - charred);
    surface.gloss *= 1.0 - 0.6 * charred;
    surface.dew *= 1.0 - charred;
}

// Flakes, tufts and drifts, each about 0.5 in the mean.
vec3 ash_noise(vec2 point, float footprint_m) {
    const int PERIOD_M = 16;
    vec2 at = pattern_point(point, PERIOD_M);
    return vec3(filtered_noise(at, footprint_m).a, filtered_noise(at / 4.0, footprint_m / 4.0).a, filtered_noise(at / 16.0, footprint_m / 16.0).g);
}

void char_ground(inout Surface surface, Canopy canopy, float footprint_m) {
    const vec3 ASH = vec3(0.2, 0.195, 0.19);
    const float SOIL_SHOWING = 0.06;
    if (canopy.burnt == 0.0) return;
    vec3 noise = ash_noise(surface.position.xz, footprint_m) - 0.5;
    float ash = square(saturate(0.3 + 0.7 * noise.x + 0.6 * noise.y + 2.0 * noise.z));
    surface.albedo = mix(surface.albedo, mix(CHAR, ASH, ash), (1.0 - SOIL_SHOWING) * sqrt(canopy.burnt));
    surface.gloss *= 1.0 - canopy.burnt;
}

// The glow of embers, of which fewer are left as they cool, and the light of the flames on what is among them.
vec3 ember_light(Surface surface, Canopy canopy, float footprint_m) {
    const vec3 EMBER = vec3(2.6, 0.36, 0.03), FLAME_LIGHT = vec3(1.6, 0.6, 0.12);
    // What a pixel averages, once single embers are too small to see.
    const vec2 BLURRED_M = vec2(0.01, 0.08);
    if (canopy.heat < 0.003) return vec3(0.0);
    vec3 noise = ash_noise(surface.position.xz + surface.height_m * vec2(0.37, 0.23), min(footprint_m, BLURRED_M.x));
    float share = 0.16 * canopy.heat * saturate(2.0 * canopy.burnt + square(canopy.heat) - 0.4);
    float glowing = mix(ramp(0.0, 0.12, sqrt(share) - 1.0 + min(noise.x, noise.y)), 0.5 * share, ramp(BLURRED_M.x, BLURRED_M.y, footprint_m));
    return EMBER * glowing + FLAME_LIGHT * (surface.albedo + surface.transmittance) * square(canopy.heat);
}

#endif
