#version 460
// Shades the pixels that show nothing but sky, from the back to the front.

#include "shading/pixels.glsl"
#include "sky/cloud_picture.glsl"
#include "sky/heavens.glsl"
#include "sky/sheets.glsl"

bool is_own(uint id, float depth) { return depth == 0.0; }

void main() {
    Pixel pixel;
    if (!take_pixel(pixel)) return;
    vec3 direction = normalize(pixel_ray(pixel.at));
    vec4 sky = sheeted_sky(direction, 1.0 / frame.focal_px);
    vec4 clouds = sky_frame.cloud_cover > 0.0 ? clouds_at(pixel.at) : vec4(0.0, 0.0, 0.0, 1.0);
    // The sun's disc is drawn far dimmer than it is, and would outshine a cloud's edge for too long
    // if it were dimmed only once.
    vec3 radiance = clouds.rgb + clouds.a * (sky.rgb + heavens(direction) * (sky.a * clouds.a));
    store_pixel(pixel.at, radiance, vec4(direction, 0.0), vec4(0.0));
}
