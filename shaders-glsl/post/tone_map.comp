#version 460
// From radiance to the picture: bloom, local exposure, white balance, a tone curve, the sRGB encoding and dither.

#include "lib/hash.glsl"
#include "lib/math.glsl"
#include "post/agx.glsl"
#include "post/shared.glsl"
#include "shared/frame.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(constant_id = 0) const bool IS_AGX = false;
layout(constant_id = 1) const bool HAS_WHITE_BALANCE = false;

layout(binding = BIND_EXPOSED) uniform sampler2D exposed_radiances;
layout(binding = BIND_GLARE) uniform sampler2D glare;
layout(binding = BIND_PICTURE, rgba8) writeonly uniform image2D picture;

// An S-curve with a toe and a long shoulder.
vec3 film_curve(vec3 radiance) {
    const float CONTRAST = 1.36;  // the toe's slope, in stops out for each stop in
    const float SHOULDER = 1.5;   // more keeps that slope for longer, and reaches white sooner
    // Middle grey, and the linear value that it is shown as.
    const float GREY_IN = 0.18;
    const float GREY_OUT = 0.215;
    vec3 exposed = pow(radiance / GREY_IN + 1e-9, vec3(CONTRAST));
    exposed *= GREY_OUT * pow(1.0 - pow(GREY_OUT, SHOULDER), -1.0 / SHOULDER);
    return exposed * pow(1.0 + pow(exposed, vec3(SHOULDER)), vec3(-1.0 / SHOULDER));
}

// On each channel alone the curve bleaches a sunset and over-saturates grass; on the brightest
// channel alone it never lets the sun go white. So it is a blend of the two, by brightness.
vec3 filmic(vec3 radiance) {
    // The share of the curve on each channel in the dark, and the radiance at which it is half way to 1.
    const float DARK_PER_CHANNEL = 0.6;
    const float HALF_BLEACHED = 14.0;
    // As in a camera's pictures, deep shade loses some of its light and its colour. Half of each loss is made
    // up by these radiances, and the gain puts the middle tones back.
    const vec2 SHADE_KEPT = vec2(0.5, 0.4), SHADE_RADIANCES = vec2(0.045, 0.005);
    const float GAIN = 1.15;
    float light = luminance(radiance);
    vec2 kept = mix(SHADE_KEPT, vec2(1.0), light / (light + SHADE_RADIANCES));
    radiance = mix(vec3(light), radiance, kept.y) * (kept.x * GAIN);
    float peak = max(radiance.r, max(radiance.g, radiance.b)) + 1e-9;
    vec3 same_hue = radiance * (film_curve(vec3(peak)).x / peak);
    return mix(same_hue, film_curve(radiance), mix(DARK_PER_CHANNEL, 1.0, peak / (peak + HALF_BLEACHED)));
}

// The sRGB transfer function, of IEC 61966-2-1 (1999).
vec3 srgb_from_linear(vec3 color) {
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_output(pixel)) return;
    vec3 radiance = texelFetch(exposed_radiances, pixel, 0).rgb;
    if (post_frame.bloom > 0.0 || post_frame.local_stops > 0.0) {
        vec4 around = textureLod(glare, (vec2(pixel + frame.corner_px) + 0.5) / vec2(post_frame.whole_px), 0.0);
        radiance = mix(radiance, around.rgb, post_frame.bloom) * exp2(around.a);
    }
    radiance *= post_frame.gain;
    if (HAS_WHITE_BALANCE) radiance = max(mat3(post_frame.white_balance) * radiance, 0.0);
    // The dither stands still, so that a still picture does.
    float noise = (dither(pixel + frame.corner_px, 0u) - 0.5) / 255.0;
    imageStore(picture, pixel, vec4(srgb_from_linear(IS_AGX ? agx(radiance) : filmic(radiance)) + noise, 1.0));
}
