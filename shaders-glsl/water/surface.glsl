// The ripples of water, what they mirror, and what shows through them.
#ifndef WATER_SURFACE
#define WATER_SURFACE

#include "lib/noise_texture.glsl"
#include "lib/wind.glsl"
#include "shading/brdf.glsl"
#include "sky/clouds.glsl"
#include "sky/panorama.glsl"
#include "terrain/hill_shadow.glsl"
#include "water/shared.glsl"

layout(binding = BIND_HISTORY) uniform sampler2D history;

// The surface's slope (xy), and the slope of the ripples too small to draw (z). Each train of waves
// runs near the wind's direction at the speed of deep water, and gusts roughen the surface.
vec3 ripples(vec2 point, float footprint_m) {
    const int TRAINS = 10;
    const int PERIOD_M = 1024;
    const float GRAVITY = 9.81;  // m/s^2
    // The wind is read at this scale, which makes its gusts four times as wide as on the grass.
    const float GUST_SCALE = 0.25;
    // The slope of a train levels off at this in a gale, and is half of it at this speed.
    const float MAX_STEEPNESS = 0.028;
    const float HALF_STEEPNESS_M_S = 5.0;
    float speed_m_s = length(wind_velocity(frame.wind, point * GUST_SCALE));
    float steepness = MAX_STEEPNESS * speed_m_s / (speed_m_s + HALF_STEEPNESS_M_S);
    vec2 at = pattern_point(point, PERIOD_M);
    // Bending the crests keeps the trains from weaving a regular pattern.
    const float BEND_PERIOD_M = 32.0;
    const float BEND_RAD = 60.0;  // of phase, for waves of 1 m and each unit of noise
    vec4 bend = textureLod(noise_texture, at / BEND_PERIOD_M, 1.0) - 0.5;
    // Wavelengths fall in a geometric series, to 11 cm. Directions turn by about the golden angle.
    const float LONGEST_M = 3.5;
    const float WAVELENGTH_RATIO = 0.68;
    const float TURN_RAD = 2.4;
    // A train's share of the steepness across the wind, and what it gains along it. The mean is 1.
    const float ACROSS_WIND = 0.4;
    const float ALONG_WIND = 1.2;
    // A train becomes roughness as a pixel grows to half its wavelength, the Nyquist limit.
    const vec2 FADE_WAVELENGTHS = vec2(0.1, 0.5);
    vec3 result = vec3(0.0);
    uint hash = 7u;  // any seed
    for (int index = 0; index < TRAINS; index++) {
        vec4 draws = next_unit4(hash);
        float wavelength_m = LONGEST_M * pow(WAVELENGTH_RATIO, float(index));
        // Whole waves to a period, in fixed directions; those that run with the wind are strongest.
        vec2 waves = round(unit_at(TURN_RAD * float(index) + draws.x) * (float(PERIOD_M) / wavelength_m));
        float with_wind = dot(normalize(waves), direction_of(frame.wind.mean_m_s));
        float frequency_hz = sqrt(GRAVITY / (TAU * wavelength_m)) * (with_wind < 0.0 ? 1.0 : -1.0);
        float phase = TAU * fract(dot(waves, at / float(PERIOD_M))) + wind_phase(frame.wind, frequency_hz, draws.y)
                    + dot(bend.rgb, draws.yzw - 0.5) * (BEND_RAD / sqrt(wavelength_m));
        float slope = steepness * (ACROSS_WIND + ALONG_WIND * with_wind * with_wind);
        float drawn = fade_out(FADE_WAVELENGTHS.x, FADE_WAVELENGTHS.y, footprint_m / wavelength_m);
        result += vec3(normalize(waves) * (slope * drawn * cos(phase)), 0.5 * square(slope * (1.0 - drawn)));
    }
    return vec3(result.xy, sqrt(result.z));
}

// What a ray from the water sees: land, taken from the last frame's picture, or else sky.
vec3 reflection(vec3 position, vec3 direction, float jitter) {
    // Steps grow with distance, as the ground's cells do. Jitter moves the start by one step.
    const vec2 MARCH_M = vec2(2.0, 12000.0);
    const float STEP_GROWTH = 1.3;
    const float JITTER_M = 0.6;
    // Past the picture's edge, its last pixels fade into a guess: plain land, under the sky and some sun.
    const vec2 EDGE_NDC = vec2(1.0, 1.3);
    const float GUESSED_SUN = 0.1;
    vec3 sky = mirrored_sky(direction);
    float before_m = 0.0;
    float clearance_m = 0.0;
    for (float distance_m = MARCH_M.x + JITTER_M * jitter; distance_m < MARCH_M.y; distance_m *= STEP_GROWTH) {
        vec3 point = position + direction * distance_m;
        float gap_m = point.y - level_height(point.xz, map_lod(point.xz).level);
        if (gap_m < 0.0) {
            point = position + direction * mix(before_m, distance_m, saturate(clearance_m / (clearance_m - gap_m)));
            point.y = level_height(point.xz, map_lod(point.xz).level);
            vec4 clip = frame.previous_clip_from_local * vec4(point, 1.0);
            vec2 ndc = clip.xy / max(clip.w, 1e-3);
            float seen = frame.history == HISTORY_NONE ? 0.0 : fade_out(EDGE_NDC.x, EDGE_NDC.y, max(abs(ndc.x), abs(ndc.y)));
            vec3 guess = with_haze(LAND_ALBEDO * (ambient_light(UP) + GUESSED_SUN * light.sun), direction, distance_m);
            return seen > 0.0 ? mix(guess, textureLod(history, ndc * 0.5 + 0.5, 0.0).rgb, seen) : guess;
        }
        before_m = distance_m;
        clearance_m = gap_m;
    }
    return sky;
}

// `bed` is the radiance of what the ray would have met `beyond_m` past the surface.
vec3 light_water(vec3 position, vec3 direction, vec3 bed, float beyond_m, float jitter) {
    float distance_m = distance(position, frame.eye);
    float depth_m = beyond_m * -direction.y;
    const float MIN_COSINE = 0.01;  // limits a pixel's stretch to 10 times at the horizon
    vec3 waves = ripples(position.xz, distance_m / frame.focal_px * inversesqrt(-direction.y + MIN_COSINE));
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
    vec3 deep = color * (ambient_light(UP) + light.sun * (sun * saturate(frame.sun.y) / PI)) * BACKSCATTER;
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
    float mirror = (fresnel(-dot(direction, normal), 1.0) - EXCESS_REFLECTANCE * REFLECTANCE) * smoothstep(0.0, SHORE_M, depth_m);
    float glitter = specular(normal, -direction, 1.0 - sqrt(CALM_ALPHA + ALPHA_PER_SLOPE * waves.z), 1.0)
                  * smoothstep(0.0, SHORE_M, depth_m);
    return mix(below, reflection(position, mirrored, jitter), mirror) + light.sun * (sun * min(glitter, MAX_GLITTER));
}

#endif
