// The shadows of the clouds, from the map that `sky/cloud_shadows.comp` makes.
#ifndef SKY_CLOUDS
#define SKY_CLOUDS

#include "sky/cloud_space.glsl"
#include "sky/sky.glsl"

layout(binding = BIND_CLOUD_SHADOWS) uniform sampler2D cloud_shadows;

// The share of the sun that reaches a point.
float cloud_shadow(vec3 position) {
    if (sky_frame.cloud_cover == 0.0) return 1.0;
    vec3 at = cloud_space(position);
    vec2 at_base = at.xz + frame.sun.xz * distance_to_climb(max(frame.sun.y, 0.0), -at.y);
    vec2 shadow = textureLod(cloud_shadows, at_base / CLOUD_PERIOD_M, 0.0).xy;
    // A peak that reaches into the layer stands above some of what casts the shadow.
    return 1.0 - shadow.x * saturate(1.0 - at.y / (shadow.y + 1.0));
}

#endif
