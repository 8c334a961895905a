// Addressing of the trample and canopy fields: squares round the eye that wrap as it moves.
#ifndef INTERACTION_FIELD
#define INTERACTION_FIELD

#include "interaction/shared.glsl"
#include "lib/math.glsl"
#include "lib/view.glsl"

const int FIELD_M = FIELD_SIDE / FIELD_TEXELS_PER_M;
// The lean of wholly trampled grass, in radians.
const float TRAMPLED_LEAN = 1.45;

vec2 field_uv(vec2 point) { return pattern_point(point, FIELD_M) / float(FIELD_M); }

// 1 near the eye, fading to 0 before the field's edge.
float field_presence(vec2 point) {
    // Short of half the field, since it is centred on the origin and the eye is only beside that.
    const vec2 FADE_M = vec2(0.36, 0.47) * float(FIELD_M);
    return fade_out(FADE_M.x, FADE_M.y, distance(point, frame.eye.xz));
}

// The texel of the endless grid, counted from the local origin, that a stored texel now stands for.
ivec2 field_cell(ivec2 texel) {
    return ((texel - frame.origin.xz * FIELD_TEXELS_PER_M + FIELD_SIDE / 2) & (FIELD_SIDE - 1)) - FIELD_SIDE / 2;
}

vec2 field_point(ivec2 texel) { return (vec2(field_cell(texel)) + 0.5) / float(FIELD_TEXELS_PER_M); }

// Where the first sample of the map of shelter lies. That map does not wrap.
vec2 shelter_corner() { return -vec2((frame.origin.xz & ((1 << SHELTER_LEVEL) - 1)) + (SHELTER_SIDE / 2 << SHELTER_LEVEL)); }

#endif
