// The light of water: what it mirrors, and what shows through it.
#ifndef WATER_SURFACE
#define WATER_SURFACE

#include "water/reflection.glsl"
#include "water/ripples.glsl"
#include "water/shared.glsl"

// Where a ray from the eye meets water.
struct WaterHit {
    vec3 position;
    float depth_m;  // of what the ray meets below
    vec2 current;   // as a WaterColumn's
};

// `bed` is the radiance of what the ray would have met past the surface.
vec3 light_water(WaterHit hit, vec3 direction, vec3 bed, float jitter) {
    vec3 position = hit.position;
    float distance_m = distance(position, frame.eye);
    float depth_m = hit.depth_m;
    const float MIN_COSINE = 0.01;  // limits a pixel's stretch to 10 times at the horizon
    float footprint_m = distance_m / frame.focal_px * inversesqrt(abs(direction.y) + MIN_COSINE);
    vec4 waves = vec4(wind_ripples(position.xz, footprint_m), 0.0);
    if (hit.current != vec2(0.0)) {
        vec4 carried = current_ripples(position.xz, hit.current, footprint_m);
        waves = vec4(waves.xy + carried.xy - hit.current * length(hit.current), length(vec2(waves.z, carried.z)), carried.w);
    }
    // At a glancing angle the eye sees mostly the sides of the ripples that face it.
    const float GRAZING_TILT = 0.5;  // as a share of the undrawn slope
    vec2 slope = waves.xy + direction_of(direction.xz) * (waves.z * GRAZING_TILT * (1.0 + direction.y));
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    float sun = hill_shadow(position.xz, depth_m, map_lod(position.xz)).x * cloud_shadow(position);

    // Light goes down to the bed and comes back, and loses its red first (the Beer-Lambert law).
    // Absorption over `clarity_m` has a grey part and a part by colour, which sum to 1 in the clearest channel.
    const float GREY_ABSORPTION = 0.55;
    const float COLOR_ABSORPTION = 0.45;
    const float BACKSCATTER = 0.5;  // by eye: more brightens deep water
    vec3 color = max(water_frame.color, 1e-3);
    vec3 absorption = GREY_ABSORPTION + COLOR_ABSORPTION * sqrt(max(color.g, color.b) / color);
    vec3 daylight = light.from_above + light.sun * (sun * saturate(frame.sun.y) / PI);
    vec3 deep = color * daylight * BACKSCATTER;
    vec3 below = mix(deep, bed, exp(-absorption * (2.0 * depth_m / water_frame.clarity_m)));

    // Reflections fade in over this depth, so that the shore has no hard line.
    const float SHORE_M = 0.06;
    // Water reflects about 2% head-on, so this share of REFLECTANCE is taken off.
    const float EXCESS_REFLECTANCE = 0.5;
    // GGX's alpha for still water, and what each unit of undrawn slope adds to it.
    const float CALM_ALPHA = 0.012;
    const float ALPHA_PER_SLOPE = 1.6;
    // For each unit of the sun's irradiance. The limit keeps single glints from becoming fireflies.
    const float MAX_GLITTER = 8.0;
    vec3 mirrored = reflect(direction, normal);
    mirrored.y = abs(mirrored.y);
    float mirror = (fresnel(abs(dot(direction, normal)), 1.0) - EXCESS_REFLECTANCE * REFLECTANCE) * smoothstep(0.0, SHORE_M, depth_m);
    float glitter = specular(normal, -direction, frame.sun, 1.0 - sqrt(CALM_ALPHA + ALPHA_PER_SLOPE * waves.z), 1.0)
                  * smoothstep(0.0, SHORE_M, depth_m);
    vec3 clear = mix(below, reflection(position, mirrored, jitter), mirror) + light.sun * (sun * min(glitter, MAX_GLITTER));
    const float FOAM_ALBEDO = 0.55;
    return mix(clear, FOAM_ALBEDO * daylight, waves.w * smoothstep(0.0, 2.0 * SHORE_M, depth_m));
}

#endif
