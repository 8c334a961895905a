#version 460
// Takes each pixel from the gather if it is out of focus. Otherwise it stays sharp, under the blur
// of the foreground.

#include "post/defocus.glsl"
#include "post/nearest.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_SHARP) uniform sampler2D sharp;
layout(binding = BIND_DEFOCUS_BLURRED) uniform sampler2D blurred;
layout(binding = BIND_DEFOCUS_FOREGROUND) uniform sampler2D foregrounds;
layout(binding = BIND_DEFOCUSED, rgba16f) writeonly uniform image2D defocused;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_output(pixel)) return;
    vec2 uv = (vec2(pixel) + 0.5) / vec2(textureSize(blurred, 0) * post_frame.defocus.texel_px);
    vec4 foreground = textureLod(foregrounds, uv, 0.0);
    vec3 in_focus = foreground.rgb + saturate(1.0 - foreground.a) * texelFetch(sharp, pixel, 0).rgb;
    vec4 out_of_focus = textureLod(blurred, uv, 0.0);
    // A pixel beside something sharp holds part of it, and part of what lies behind.
    const float BEHIND_SHARE = 0.4;
    float share = mix(blurred_share(confusion_texels(nearest_around(pixel).depth)),
                      blurred_share(confusion_texels(texelFetch(depths, ivec2(frame_point(pixel)), 0).x)), BEHIND_SHARE);
    imageStore(defocused, pixel, vec4(mix(in_focus, out_of_focus.rgb / out_of_focus.a, share), 1.0));
}
