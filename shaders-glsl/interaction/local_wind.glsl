// What makes the wind differ from place to place: shelter, and the sources of `world/simulation/gust.rs`.
#ifndef INTERACTION_LOCAL_WIND
#define INTERACTION_LOCAL_WIND

#include "interaction/trampled.glsl"
#include "lib/wind.glsl"

// The share of the wind that gets to a point.
float exposure_at(vec2 point) {
    // In sides of the map from the eye. It ends short of 0.5, since the map moves in steps.
    const vec2 EDGE_FADE = vec2(0.36, 0.47);
    if (interaction_frame.shelter == 0.0) return 1.0;
    float presence = fade_out(EDGE_FADE.x, EDGE_FADE.y, length(point) / float(SHELTER_SIDE << SHELTER_LEVEL));
    if (presence == 0.0) return 1.0;
    vec2 texel = (point - shelter_corner()) / float(1 << SHELTER_LEVEL) + 0.5;
    return 1.0 - presence * textureLod(fields, vec3(texel / float(FIELD_SIDE), LAYER_SHELTER), 0.0).x;
}

// The lean that one source gives a plant of compliance 1, whose own frequency is `frequency_hz`.
vec2 source_lean(WindSource source, vec2 point, float frequency_hz) {
    vec2 offset_m = point - source.center;
    float distance_m = length(offset_m) + 1e-4;
    float out_radii = distance_m / source.radius_m;
    vec2 away = offset_m / distance_m;
    if (source.blast_age_s > -1e3) {
        // The ring is an impulse, to which a plant answers as a damped spring. It goes over quickly,
        // and swings back by less than it went.
        const float DAMPING = 0.3, GAIN = 2.2, RINGING_S = 4.0;
        float since_s = source.blast_age_s - distance_m / source.outflow_m_s;
        if (since_s < 0.0 || out_radii > BLAST_REACH) return vec2(0.0);
        float swing = TAU * min(frequency_hz, 1.5) * since_s;
        return wind_lean(away * (source.outflow_m_s * square(fade_out(0.0, BLAST_REACH, out_radii))))
             * (GAIN * sin(swing) * exp(-DAMPING * swing) * fade_out(0.5 * RINGING_S, RINGING_S, since_s));
    }
    if (out_radii > OUTFLOW_REACH) return vec2(0.0);
    // Vortices roll outwards in broken rings, this many to the radius and to the second.
    const float RINGS = 2.6, RING_HZ = 2.25, FLUTTER = 0.36, SWIRL = 0.25;
    // It presses down too, and so lays a plant flatter than a level wind does.
    const float PRESSING = 1.4;
    float broken = gradient_noise(offset_m * (1.7 / source.radius_m) + 0.25 * source.clock_s, 16, 7u);
    float phase = TAU * (RINGS * out_radii - RING_HZ * source.clock_s + 1.3 * broken);
    vec2 lean = wind_lean(source.velocity_m_s * fade_out(0.5, 1.0, out_radii)
                        + away * (source.outflow_m_s * smoothstep(0.0, 0.35, out_radii) * fade_out(0.6, OUTFLOW_REACH, out_radii)));
    return lean * (PRESSING * (1.0 - FLUTTER + FLUTTER * sin(phase))) + perpendicular(lean) * (SWIRL * sin(2.0 * phase + 5.0 * broken));
}

// The lean from all of them, in this frame (xy) and the last (zw).
vec4 local_lean(vec2 point, float frequency_hz) {
    vec4 lean = vec4(0.0);
    for (uint index = 0u; index < interaction_frame.source_count; index++) {
        lean += vec4(source_lean(interaction_frame.sources[index], point, frequency_hz),
                     source_lean(interaction_frame.previous_sources[index], point, frequency_hz));
    }
    return lean;
}

// Adds such a lean to the wind's, short of flat.
vec2 with_local_lean(vec2 lean, vec2 local) {
    vec2 sum = lean + local;
    return sum * min(max(TRAMPLED_LEAN, length(lean)) / (length(sum) + 1e-6), 1.0);
}

#endif
