// The flight of what is cut off a blade or a plant. It is a closed form of the cut's age, so nothing is
// kept from frame to frame.
#ifndef GRASS_CLIPPING
#define GRASS_CLIPPING

#include "interaction/marked.glsl"
#include "terrain/ground.glsl"

struct Clipping {
    vec3 foot;  // its cut end
    vec2 push;
};

// How far out of view a root may lie whose clipping is in it.
float flight_room_m() { return has_marks() ? 2.0 : 0.0; }

// Stubble is uneven by this share of its height.
float cut_unevenness(float draw) { return 0.8 + 0.4 * draw; }

// Whether a root's top is still about. It rots as the grass grows back, and burns with it.
bool has_clipping(Marks marks, float draw) { return marks.cut * (1.0 - marks.burnt) > 0.05 + 0.9 * draw; }

// `start` is how it stood when it was cut.
Clipping clipping_at(Clipping start, vec4 draws, float age_s, vec2 wind_m_s) {
    // Drag slows its fall. Few are thrown hard.
    const float GRAVITY_M_S2 = 5.0;
    const vec2 TOSS_M_S = vec2(0.4, 3.0), THROW_M_S = vec2(0.1, 1.2);
    // It gathers up to this share of the wind's speed, or of this much, over about this time.
    const float WIND_SHARE = 0.55, MAX_WIND_M_S = 8.0, GATHER_S = 0.5;
    const float FLAT = 1.5;
    const vec2 REST_M = vec2(0.005, 0.04);
    float height_m = max(start.foot.y - ground_height(start.foot.xz), 0.0);
    float toss_m_s = within(TOSS_M_S, draws.x * draws.x * draws.x);
    float landing_s = min((toss_m_s + sqrt(square(toss_m_s) + 2.0 * GRAVITY_M_S2 * height_m)) / GRAVITY_M_S2, FLIGHT_S);
    float flown_s = clamp(age_s, 0.0, landing_s);
    wind_m_s *= min(MAX_WIND_M_S / (length(wind_m_s) + 1e-3), 1.0);
    vec2 way = unit_at(TAU * draws.y);

    Clipping clipping;
    clipping.foot.xz = start.foot.xz + way * (within(THROW_M_S, draws.z) * flown_s)
                     + wind_m_s * (WIND_SHARE * (flown_s - GATHER_S * (1.0 - exp(-flown_s / GATHER_S))));
    float rise_m = height_m + flown_s * (toss_m_s - 0.5 * GRAVITY_M_S2 * flown_s);
    clipping.foot.y = ground_height(clipping.foot.xz) + max(rise_m, 0.0) + within(REST_M, draws.w) * flown_s / landing_s;
    // It topples ever faster, mostly downwind.
    float toppled = saturate(max(age_s, 0.0) / (landing_s + 0.25 + 0.35 * draws.w));
    clipping.push = mix(start.push, direction_of(way + 0.2 * wind_m_s) * FLAT, toppled * sqrt(toppled));
    return clipping;
}

#endif
