// Reads the picture of the clouds that `sky/cloud_picture.comp` keeps.
#ifndef SKY_CLOUD_PICTURE
#define SKY_CLOUD_PICTURE

#include "lib/catmull_rom.glsl"
#include "shared/frame.glsl"

layout(binding = BIND_CLOUD_PICTURE) uniform sampler2D cloud_picture;

vec2 cloud_picture_uv(ivec2 pixel) { return (vec2(pixel) + 0.5 + frame.jitter_px) / vec2(frame.size_px); }

// Premultiplied radiance, and transmittance.
vec4 clouds_at(ivec2 pixel) {
    vec4 clouds = max(catmull_rom(cloud_picture, cloud_picture_uv(pixel)), 0.0);
    return vec4(clouds.rgb, min(clouds.a, 1.0));
}

#endif
