// The ripples that wind and current raise on water.
#ifndef WATER_RIPPLES
#define WATER_RIPPLES

#include "lib/noise_texture.glsl"
#include "lib/view.glsl"
#include "lib/wind.glsl"
#include "water/shared.glsl"

// The surface's slope (xy), and the slope of the ripples too small to draw (z). Each train of waves
// runs near the wind's direction at the speed of deep water, and gusts roughen the surface.
vec3 wind_ripples(vec2 point, float footprint_m) {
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

// As `wind_ripples`, for those that a current carries, and the share of the surface that is foam (w).
// Two copies of a pattern drift downstream in turn, each fading out before it is stretched too far
// (Vlachos 2010).
vec4 current_ripples(vec2 point, vec2 current, float footprint_m) {
    // Speed goes with the root of the gradient (Chezy), until boulders hold it back.
    const float SPEED_M_S = 9.0;
    const float BRAKING = 4.0;
    // The two patterns repeat in these distances.
    const vec2 PERIODS_M = vec2(8.0, 2.0);
    // For each unit of noise, in slack water and in a torrent.
    const vec2 STEEPNESS = vec2(0.1, 0.9);
    const float NOISE_DEVIATION = 0.15;
    // Foam starts at the first root of the gradient, and at the second covers this share.
    const vec2 FOAM_PACE = vec2(0.14, 0.55);
    const float MAX_FOAM = 0.5;
    // Rapids alternate with pools, by a pattern that repeats in this distance.
    const int RAPIDS_PERIOD_M = 128;
    const float FOAM_EDGE = 0.1;  // in units of noise

    float pace = length(current);
    vec2 drift_m = current * (SPEED_M_S / (1.0 + BRAKING * pace) * CURRENT_CYCLE_S);
    vec2 at = pattern_point(point, int(PERIODS_M.x));
    // Neighbouring patches take their turns at different times, or the whole river would pulse.
    float stagger = textureLod(noise_texture, at / PERIODS_M.x, 3.0).b * 3.0;
    vec3 noise = vec3(0.0);
    for (int copy = 0; copy < 2; copy++) {
        float age = fract(water_frame.cycle + stagger + 0.5 * float(copy));
        vec2 from = at - drift_m * (age - 0.5) + 0.37 * PERIODS_M.x * float(copy);
        vec3 broad = filtered_noise(from / PERIODS_M.x, footprint_m / PERIODS_M.x).rgb;
        vec3 fine = filtered_noise(from / PERIODS_M.y, footprint_m / PERIODS_M.y).grb;
        noise += (broad + fine - 1.0) * sqrt(1.0 - abs(2.0 * age - 1.0));
    }
    float steepness = mix(STEEPNESS.x * saturate(pace / FOAM_PACE.x * 4.0), STEEPNESS.y, ramp(0.0, FOAM_PACE.y, pace));
    float undrawn = saturate(footprint_m * 8.0 / PERIODS_M.x);
    float rapids = filtered_noise(pattern_point(point, RAPIDS_PERIOD_M) / float(RAPIDS_PERIOD_M), footprint_m / float(RAPIDS_PERIOD_M)).g;
    float cover = MAX_FOAM * ramp(FOAM_PACE.x, FOAM_PACE.y, pace) * ramp(0.5 - NOISE_DEVIATION, 0.5 + NOISE_DEVIATION, rapids);
    float foam = smoothstep(-FOAM_EDGE, FOAM_EDGE, noise.x + noise.z + (cover - 0.5) * (8.0 * NOISE_DEVIATION)) * saturate(20.0 * cover);
    return vec4(noise.xy * steepness, steepness * NOISE_DEVIATION * undrawn, mix(foam, cover, undrawn));
}

#endif
