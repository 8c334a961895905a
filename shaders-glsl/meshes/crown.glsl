// The leaves of a crown that are too small to be seen one by one, as meshes and impostors both shade them.
#ifndef MESHES_CROWN
#define MESHES_CROWN

#include "lib/math.glsl"
#include "lib/surface.glsl"

// The depth over which a shadow closes in a crown, as a share of the plant's radius.
const float LEAF_SOFTNESS = 0.04;
// Many leaves together have no one highlight.
const float CROWN_GLOSS = 0.135;

// `outwards` points to where the crown is most open. The leaves that are seen tend to face the eye.
vec3 crown_normal(vec3 outwards, vec3 to_eye) {
    const float EYE_WEIGHT = 0.5;
    return direction_of(outwards + to_eye * EYE_WEIGHT);
}

// The share of the sun on such leaves, where a shadow map says that they are lit. They face every way, and
// shade each other at a scale that no map holds.
float crown_sunlight(float openness) {
    const vec2 DEEP_AND_OUTERMOST = vec2(0.2, 1.15);
    return within(DEEP_AND_OUTERMOST, openness);
}

// The share of ambient light in a hollow that sees this share of the sky. Sunlit leaves and rock beside
// it light what the sky alone would leave black.
float hollow_light(float openness) {
    const float BOUNCED = 0.45;
    return openness + BOUNCED * sqrt(openness);
}

// The same in a crown, whose dark leaves bounce little.
float crown_light(float openness) {
    const float GAIN = 1.9, POWER = 1.15;
    return GAIN * pow(openness, POWER);
}

// Of many leaves, some mirror the sun or the sky whichever way the crown faces, which greys it. The light that
// they pass on mostly falls on others. `unresolved` is 1 where a pixel holds many.
void blend_leaves(inout Surface surface, float unresolved) {
    const float MIRRORED = 0.016, PASSED_ON = 0.7;
    surface.albedo += MIRRORED * unresolved;
    surface.transmittance *= mix(1.0, PASSED_ON, unresolved);
}

#endif
