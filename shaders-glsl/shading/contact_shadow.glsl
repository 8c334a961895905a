// Shadows of whatever is close by on the screen.
#ifndef SHADING_CONTACT_SHADOW
#define SHADING_CONTACT_SHADOW

#include "lib/math.glsl"
#include "lib/view.glsl"
#include "shading/shared.glsl"
#include "visibility/buffer.glsl"

// Blade-on-blade shadows: a short march towards the sun through the depth buffer. The steps are not
// jittered, since swaying grass has no history to average noise in; soft edges hide them instead.
float contact_shadow(vec3 position) {
    // How far the ray goes, and how thick whatever the depth buffer shows is taken to be.
    const float REACH_M = 0.16;
    const float THICKNESS_M = 0.05;
    // They fade as the blades that cast them narrow towards a pixel.
    const float COARSEST_PIXEL_M = 0.005, FULL_STRENGTH_PIXEL_M = 0.15 * COARSEST_PIXEL_M;
    // A depth bias keeps a surface from shading itself, and past it a blocker fades in.
    const float BIAS_M = 0.004, BIAS_PX = 3.0, SOFTNESS_M = 0.005;
    // The optical depth of a ray that is blocked at every step.
    const float FULL_DEPTH = 4.0;

    vec4 start = frame.clip_from_local * vec4(position, 1.0);
    float strength = fade_out(FULL_STRENGTH_PIXEL_M, COARSEST_PIXEL_M, start.w / frame.focal_px);
    if (strength == 0.0 || shading_frame.contact_shadow_steps == 0u || is_orthographic()) return 1.0;

    vec4 stride = frame.clip_from_local * vec4(frame.sun * (REACH_M / float(shading_frame.contact_shadow_steps)), 0.0);
    float bias_m = BIAS_M + BIAS_PX * start.w / frame.focal_px;
    float blocked = 0.0;
    for (uint index = 1u; index <= shading_frame.contact_shadow_steps; index++) {
        vec4 clip = start + stride * float(index);
        if (clip.w < frame.near_m) break;
        ivec2 pixel = ivec2(screen_from_clip(clip).xy);
        if (is_outside_picture(pixel)) break;
        float behind_m = clip.w - frame.near_m / max(texelFetch(depths, pixel, 0).x, 1e-9) - bias_m;
        blocked += ramp(0.0, SOFTNESS_M, behind_m) * fade_out(0.0, THICKNESS_M, behind_m);
    }
    return exp(-FULL_DEPTH * strength * blocked / float(shading_frame.contact_shadow_steps));
}

#endif
