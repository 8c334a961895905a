// The wind field of `world/simulation/wind.rs`, and how far it leans a plant.
#ifndef LIB_WIND
#define LIB_WIND

#include "lib/hash.glsl"
#include "lib/math.glsl"
#include "shared/frame.glsl"

// Where in a layer's noise a point lay some time ago.
vec2 layer_point(WindLayer layer, vec2 point, float ago_s) {
    return layer.phase + vec2(dot(layer.rows.xy, point) + layer.rate_hz * ago_s, dot(layer.rows.zw, point));
}

float layer_noise(Wind wind, int index, vec2 point, float ago_s) {
    return gradient_noise(layer_point(wind.layers[index], point, ago_s), WIND_PERIOD, wind.seed);
}

// `detail` fades each layer, for points so far off that it would alias.
vec2 wind_velocity(Wind wind, vec2 point, vec2 detail) {
    return wind.mean_m_s + wind.layers[0].gain_m_s * (detail.x * layer_noise(wind, 0, point, 0.0))
                         + wind.layers[1].gain_m_s * (detail.y * layer_noise(wind, 1, point, 0.0));
}

vec2 wind_velocity(Wind wind, vec2 point) { return wind_velocity(wind, point, vec2(1.0)); }

// The lean, in radians along X and Z, of a plant of compliance 1. Drag grows faster than speed in a
// breeze, then levels off as the plant streamlines.
vec2 wind_lean(vec2 velocity_m_s) {
    const float MAX_LEAN = 1.15;        // radians, which a gale approaches
    const float HALF_LEAN_DRAG = 13.0;  // reached at 5.5 m/s
    float speed = length(velocity_m_s);
    return velocity_m_s * (MAX_LEAN * sqrt(speed) / (speed * sqrt(speed) + HALF_LEAN_DRAG));
}

// The angle of an oscillation. Its frequency is rounded to whole cycles of the wind's clock, so
// nothing jumps when the clock wraps.
float clock_phase(float clock_s, float frequency_hz, float offset) {
    return TAU * fract(round(frequency_hz * WIND_CLOCK_S) * (clock_s / WIND_CLOCK_S) + offset);
}

float wind_phase(Wind wind, float frequency_hz, float offset) { return clock_phase(wind.clock_s, frequency_hz, offset); }

// A plant is a damped spring. It feels the wind late, and a change in the wind sets it ringing at its own
// frequency. The gust that does so moves on, so the ringing runs over a stand as a wave at the gust's speed
// (Py, de Langre and Moulia, "A frequency lock-in mechanism in the interaction between wind and crop
// canopies", 2006). `spring` is that frequency and how freely it rings, and `offset` a plant's own phase.
// `detail` fades the two layers and the waves.
vec2 sprung_lean(Wind wind, vec2 point, vec2 spring, float offset, float exposure, vec3 detail) {
    // In swings: the lag, and how long a change goes on ringing.
    const float LAG = 0.2, MEMORY = 1.5;
    // The ringing as a share of the lean: in a steady wind, and more for a change as large as that wind.
    const float STEADY_RING = 0.1, CHANGE_RING = 1.4, MAX_RING = 0.7;
    float lag_s = LAG / spring.x;
    float gust = detail.x * layer_noise(wind, 0, point, lag_s);
    float eddy = detail.y * layer_noise(wind, 1, point, lag_s);
    vec2 lean = wind_lean((wind.mean_m_s + wind.layers[0].gain_m_s * gust + wind.layers[1].gain_m_s * eddy) * exposure);
    if (detail.z == 0.0) return lean;

    float change = (gust - layer_noise(wind, 0, point, lag_s + MEMORY / spring.x)) * length(wind.layers[0].gain_m_s) / (length(wind.mean_m_s) + 1e-3);
    float ring = min(STEADY_RING + CHANGE_RING * sqrt(square(change) + 1e-3), MAX_RING) * spring.y * detail.z;
    // Crests wander across the wind. The two rates are whole cycles of the noise's period.
    float across = layer_point(wind.layers[1], point, 0.0).y * (TAU / float(WIND_PERIOD));
    offset += 0.3 * sin(67.0 * across) + 0.45 * sin(23.0 * across) + 0.2 * gust;
    return lean * (1.0 + ring * sin(clock_phase(wind.wave_clock_s - dot(wind.wave_slowness_s_per_m, point), spring.x, offset)));
}

#endif
