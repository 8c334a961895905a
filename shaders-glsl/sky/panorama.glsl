// The sky in any direction, coarsely, for water to mirror.
#ifndef SKY_PANORAMA
#define SKY_PANORAMA

#include "sky/panorama_map.glsl"
#include "sky/sheets.glsl"

layout(binding = BIND_CLOUD_PANORAMA) uniform sampler2D cloud_panorama;

// Without the sun's disc, which water takes as a glint.
vec3 mirrored_sky(vec3 direction) {
    const float BLUR_RAD = 0.01;  // about what ripples leave
    vec3 sky = sheeted_sky(direction, BLUR_RAD).rgb;
    if (sky_frame.cloud_cover == 0.0) return sky;
    vec4 clouds = textureLod(cloud_panorama, panorama_uv(direction), 0.0);
    return clouds.rgb + clouds.a * sky;
}

#endif
