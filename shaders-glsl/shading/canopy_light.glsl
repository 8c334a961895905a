// How light gets into the canopy: the Beer-Lambert law, with leaves for particles (Monsi and Saeki,
// "On the Factor Light in Plant Communities and its Importance for Matter Production", 1953).
#ifndef SHADING_CANOPY_LIGHT
#define SHADING_CANOPY_LIGHT

#include "grass/canopy.glsl"
#include "interaction/field.glsl"
#include "lib/noise_texture.glsl"

layout(binding = BIND_CANOPY) uniform sampler2D canopy_field;

// The extinction of skylight, which comes from all over the sky, for each unit of leaf area.
const float SKY_EXTINCTION = 1.15;

// Leaf area between a point and the open sky: straight up, and on the way to the sun. The second is
// measured upright too, so `leaf_extinction` applies to it.
struct Overhead {
    float upwards;
    float sunwards;
};

// Near the eye the ray to the sun is marched through the mapped canopy, so that tall clumps shade
// short ones and grass shades a trail. Farther off, the canopy is taken to be even.
Overhead leaves_overhead(vec3 position, float height_m, Canopy canopy, float sun_rise) {
    // The march fades out between these heights of the eye, from which the field is a small patch.
    const vec2 EYE_HEIGHT_M = vec2(20.0, 40.0);
    float even = canopy.leaf_area * leaves_above(height_m, canopy.top_m);
    float presence = field_presence(position.xz) * fade_out(EYE_HEIGHT_M.x, EYE_HEIGHT_M.y, frame.eye_height_m);
    if (ONLY_PLANTS || presence == 0.0 || frame.has_fine_detail == 0u || grass_frame.kind == KIND_TERRAIN) return Overhead(even, even);

    const int STEPS = 4;  // lengthening as they go, since the nearest leaves matter most
    // The march climbs past any likely neighbour: to a multiple of the average top here, and some more.
    const float CEILING_TOPS = 2.0, HEADROOM_M = 0.8;
    const float LEAST_RISE = 0.15;  // keeps the steps short under a low sun
    vec2 here = textureLod(canopy_field, field_uv(position.xz), 0.0).xy;
    float room_m = max(min(grass_frame.tallest_canopy_m, CEILING_TOPS * canopy.top_m + HEADROOM_M) - height_m, 0.0);
    vec2 run = frame.sun.xz / max(sun_rise, LEAST_RISE);
    float sunwards = 0.0;
    for (int index = 0; index < STEPS; index++) {
        vec3 climb_m = room_m * pow((float(index) + vec3(0.0, 0.5, 1.0)) / float(STEPS), vec3(2.0));
        vec2 there = textureLod(canopy_field, field_uv(position.xz + run * climb_m.y), 0.0).xy;
        sunwards += there.y * (leaves_above(height_m + climb_m.x, there.x) - leaves_above(height_m + climb_m.z, there.x));
    }
    return Overhead(mix(even, here.y * leaves_above(height_m, here.x), presence), mix(even, sunwards, presence));
}

// Sunlight does not dim evenly in grass: it comes through in flecks. A pattern of streaks, cast along
// the sun's rays, is open over just the share of its area that the canopy lets through.
float sun_flecks(vec3 position, float transmittance, float footprint_m) {
    const vec2 STREAK_M = vec2(1.0 / 64.0, 1.0 / 8.0);  // across and along, like a blade's shadow
    const float FEATURES = 64.0;  // across the noise texture's alpha
    const float NARROWEST_PX = 2.5;  // narrower streaks would alias
    float blur = NARROWEST_PX * footprint_m / STREAK_M.x;
    if (blur > 1.0 || frame.has_fine_detail == 0u) return transmittance;

    const int PERIOD_M = 1024;  // keeps the coordinates small enough for floats
    const float SLANT = 0.45;   // blades lean, so their shadows do too
    vec2 across = direction_of(perpendicular(frame.sun.xz) + vec2(1e-5, 0.0));
    vec3 at = vec3(frame.origin & (PERIOD_M - 1)) + position;
    vec2 cast_m = vec2(dot(at.xz, across), dot(at, cross(level_vector(across), frame.sun)));
    cast_m.x += SLANT * cast_m.y;
    float value = textureLod(noise_texture, cast_m / (STREAK_M * FEATURES), 0.0).a;
    const float EDGE = 0.22;  // half the width of a fleck's penumbra, in the noise's values
    // This much of the light is always spread evenly, so that the shade between flecks has some sun.
    const float LEAST_EVEN_SHARE = 0.2;
    float open = ramp(-EDGE, EDGE, transmittance - value) * smoothstep(0.0, EDGE, transmittance);
    return mix(max(open, ramp(1.0 - EDGE, 1.0, transmittance)), transmittance, mix(LEAST_EVEN_SHARE, 1.0, blur));
}

// Among plants, what can be seen lies in the gaps, under this share of the mean leaf area, and no more
// than this much.
const float GAP_SHARE = 0.977;
const float DEEPEST_GAP = 2.5;

// The same share for the sun, which gets down the gaps less well from overhead, past arching leaves.
float plant_shading(float sun_rise) {
    const vec2 LEVEL_AND_OVERHEAD = vec2(1.556, 1.267);
    return within(LEVEL_AND_OVERHEAD, square(saturate(sun_rise)));
}

#endif
