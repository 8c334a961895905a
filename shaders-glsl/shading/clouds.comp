#version 460
// Lays the clouds over land and water that lie behind them. It runs only if the eye or the land
// reaches up to the clouds.

#include "lib/math.glsl"
#include "lib/view.glsl"
#include "sky/cloud_picture.glsl"
#include "terrain/water_level.glsl"
#include "visibility/buffer.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_CLOUD_DISTANCES) uniform sampler2D cloud_distances_km;
layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;

void main() {
    // A slope fades into a cloud over at least this distance.
    const float MIN_FADE_M = 120.0;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel) || texelFetch(visibility, pixel, 0).x == ENGINE_ID) return;
    float depth = texelFetch(depths, pixel, 0).x;
    float surface_m = distance_to_water(normalize(pixel_ray(pixel, depth)));
    if (depth > 0.0) surface_m = min(surface_m, distance(pixel_position(pixel, depth), frame.eye));
    else if (surface_m >= FARTHEST_WATER_M) return;

    vec2 cloud_m = 1e3 * textureLod(cloud_distances_km, cloud_picture_uv(pixel), 0.0).xy;
    float in_front = ramp(cloud_m.x, cloud_m.x + max(2.0 * (cloud_m.y - cloud_m.x), MIN_FADE_M), surface_m);
    if (in_front == 0.0) return;
    vec4 clouds = clouds_at(pixel);
    vec4 behind = imageLoad(radiances, pixel);
    imageStore(radiances, pixel, vec4(mix(behind.rgb, clouds.rgb + clouds.a * behind.rgb, in_front), behind.a));
}
