#version 460
// Shades the pixels that show nothing but sky, from the back to the front.

#include "shading/store.glsl"
#include "sky/cloud_picture.glsl"
#include "sky/heavens.glsl"
#include "sky/sheets.glsl"
#include "sky/sky.glsl"
#include "visibility/buffer.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel) || texelFetch(depths, pixel, 0).x != 0.0 || texelFetch(visibility, pixel, 0).x == ENGINE_ID) return;
    vec3 direction = normalize(pixel_ray(pixel));
    vec4 sky = sheeted_sky(direction, 1.0 / frame.focal_px);
    vec4 clouds = sky_frame.cloud_cover > 0.0 ? clouds_at(pixel) : vec4(0.0, 0.0, 0.0, 1.0);
    // The sun's disc is drawn far dimmer than it is, and would outshine a cloud's edge for too long
    // if it were dimmed only once.
    vec3 radiance = clouds.rgb + clouds.a * (sky.rgb + heavens(direction) * (sky.a * clouds.a));
    store_radiance(pixel, radiance);
    store_motion(pixel, vec4(direction, 0.0), vec4(0.0));
}
