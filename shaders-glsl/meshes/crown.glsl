// The leaves of a crown that are too small to be seen one by one, as meshes and impostors both shade them.
#ifndef MESHES_CROWN
#define MESHES_CROWN

#include "lib/math.glsl"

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
    const vec2 DEEP_AND_OUTERMOST = vec2(0.3, 0.72);
    return within(DEEP_AND_OUTERMOST, openness);
}

// The share of ambient light in a hollow that sees this share of the sky. Sunlit leaves and rock beside
// it light what the sky alone would leave black.
float hollow_light(float openness) {
    const float BOUNCED = 0.45;
    return openness + BOUNCED * sqrt(openness);
}

#endif
