#version 460
// Lays the mist over each pixel, taking it from the rays close by that are about as long as its own
// (Kopf, Cohen, Lischinski and Uyttendaele, "Joint Bilateral Upsampling", 2007).

#include "mist/rays.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_MIST_SMOOTHED) uniform sampler2D smoothed;
layout(binding = BIND_MIST_DISTANCES) uniform sampler2D distances;
layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel) || texelFetch(visibility, pixel, 0).x == ENGINE_ID) return;
    float own_m = ray_length_m(pixel);
    ivec2 center = pixel / mist_frame.texel_px;
    // A quadratic B-spline of 3 x 3 texels.
    vec2 f = (vec2(pixel - center * mist_frame.texel_px) + 0.5) / float(mist_frame.texel_px);
    vec2 weights[3] = {0.5 * (1.0 - f) * (1.0 - f), 0.5 + f - f * f, 0.5 * f * f};
    vec4 mist = vec4(0.0);
    float total = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            ivec2 at = clamp(center + ivec2(x, y) - 1, ivec2(0), textureSize(smoothed, 0) - 1);
            float weight = weights[x].x * weights[y].y * likeness(own_m, texelFetch(distances, at, 0).x);
            mist += texelFetch(smoothed, at, 0) * weight;
            total += weight;
        }
    }
    mist /= total;
    vec4 behind = imageLoad(radiances, pixel);
    imageStore(radiances, pixel, vec4(mix(mist.rgb, behind.rgb, exp(-mist.a * own_m / EXTINCTION_UNIT_M)), behind.a));
}
