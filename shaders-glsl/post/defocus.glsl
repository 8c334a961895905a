// The circle of confusion of a thin lens (Potmesil and Chakravarty, "A Lens and Aperture Camera
// Model for Synthetic Image Generation", 1981).
#ifndef POST_DEFOCUS
#define POST_DEFOCUS

#include "lib/math.glsl"
#include "post/shared.glsl"

// Its radius in the gather's texels, negative in front of the focus. It is linear in reversed depth.
float confusion_texels(float depth) {
    Defocus lens = post_frame.defocus;
    float radius_px = lens.far_radius_px * (1.0 - depth / lens.focus_depth);
    return clamp(radius_px, -lens.max_radius_px, lens.max_radius_px) / float(lens.texel_px);
}

// How much of a pixel is taken from the gather. Shrinking and enlarging alone blur about as much as
// a circle one texel in radius, and a smaller circle is a blend with the same variance.
float blurred_share(float radius_texels) { return saturate(square(radius_texels)); }

#endif
