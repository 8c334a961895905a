// The lean that wind and trampling give one root.
#ifndef GRASS_SWAY
#define GRASS_SWAY

#include "grass/species.glsl"
#include "interaction/local_wind.glsl"

// The push of blasts and rotors, to which stiff stems give way almost as limp ones do.
vec4 local_push(uint kind, vec2 point) { return local_lean(point, species[kind].spring.x) * mix(1.0, species[kind].compliance, 0.25); }

// The wind's lean, with a root's own bob about it. In still air it is at rest.
vec2 wind_push(Wind wind, uint kind, vec2 point, vec2 facing, float age, vec2 phases, float exposure) {
    // Its share of a cycle out of step with its neighbours.
    const float OWN_PHASE = 0.3;
    // The bob as a share of the lean: the youngest blade's, and what age adds.
    const float YOUNG_BOB = 0.05, AGE_BOB = 0.08;
    // Its frequency over the species' own. Far from a simple ratio, so the tip wanders.
    const vec2 BOB_RATIO = vec2(0.6, 0.85);
    vec2 lean = sprung_lean(wind, point, species[kind].spring, OWN_PHASE * phases.x, exposure, vec3(1.0)) * species[kind].compliance;
    float bob = sin(wind_phase(wind, within(BOB_RATIO, phases.y) * species[kind].spring.x, 7.0 * phases.x));
    return lean + facing * (length(lean) * (YOUNG_BOB + AGE_BOB * age) * bob);
}

// The push of all wind on a root, in this frame (xy) and the last (zw).
vec4 sway(uint kind, vec2 point, vec2 facing, float age, vec2 phases) {
    float exposure = exposure_at(point);
    vec4 push = vec4(wind_push(frame.wind, kind, point, facing, age, phases, exposure), wind_push(frame.previous_wind, kind, point, facing, age, phases, exposure));
    if (interaction_frame.source_count == 0u) return push;
    vec4 local = local_push(kind, point + 0.3 * phases.x * facing);
    return vec4(with_local_lean(push.xy, local.xy), with_local_lean(push.zw, local.zw));
}

// Trampling takes over from the wind. `scatter` keeps a trail from looking combed.
vec2 with_trampling(vec2 blown, vec2 trampled, float scatter) {
    // At full scatter, the shares of the lean that are taken off and that are added sideways.
    const float SCATTER_LIFT = 0.12, SCATTER_ASIDE = 0.4;
    float share = length(trampled) / TRAMPLED_LEAN;
    return blown * (1.0 - share) + trampled * (1.0 - SCATTER_LIFT * abs(scatter))
         + perpendicular(trampled) * (SCATTER_ASIDE * scatter);
}

#endif
