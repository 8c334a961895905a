// Reads the shadows that `terrain/hill_shadows.comp` keeps.
#ifndef TERRAIN_HILL_SHADOW
#define TERRAIN_HILL_SHADOW

#include "terrain/ground.glsl"

layout(binding = BIND_HILL_SHADOWS) uniform sampler2DArray hill_shadows;

vec3 hill_shadow_texel(vec2 point, int level) {
    return textureLod(hill_shadows, vec3(ground_uv(point, level) + 0.5 / float(GROUND_SIDE), level), 0.0).xyz;
}

// The shares of the sun (x) and of the sky (y) that hills leave to a point above the ground.
vec2 hill_shadow(vec2 point, float height_m, Lod lod) {
    // The penumbra reaches down by twice this share of a cell, so that a coarse level's edge is softer.
    const float BLUR_CELLS = 0.04;
    // It reaches up by about a half float's rounding and by a fixed height, so that it is never empty.
    const float HALF_ROUNDING = 1e-3;
    const float MIN_PENUMBRA_M = 0.01;
    lod = without_fine_ground(lod);
    vec3 shadow = hill_shadow_texel(point, lod.level);
    if (lod.blend > 0.0) shadow = mix(shadow, hill_shadow_texel(point, lod.level + 1), lod.blend);
    float blur_m = BLUR_CELLS * ldexp(1.0 + lod.blend, lod.level);
    return vec2(smoothstep(shadow.x - 2.0 * blur_m, shadow.y + HALF_ROUNDING * abs(shadow.y) + MIN_PENUMBRA_M, height_m), shadow.z);
}

#endif
