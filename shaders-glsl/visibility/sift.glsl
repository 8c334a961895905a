// Spares the draws the small things that would win no pixel, which in a field is most of them. A first dispatch
// rasterises their depths alone, which takes no 64-bit atomics. A second lists those that are nearest somewhere.
//
// The including shader defines `bool is_cut_out(vec2 uv, uint id)`.
#ifndef VISIBILITY_SIFT
#define VISIBILITY_SIFT

#include "visibility/sifted.glsl"
#include "visibility/target.glsl"

layout(constant_id = 1) const bool IS_LISTING = false;

layout(binding = BIND_RASTERED) buffer Rastered { uvec2 rastered[]; };

// What is wider is always drawn, and may cross the near plane.
const float WIDEST_SIFTED_PX = 16.0;

bool is_seen = false;

void raster_sample(uvec2 pixel, float depth, vec2 uv, uint id) {
    // The two dispatches may round differently.
    const float MARGIN = 1.00001;
    uint at = pixel.y * frame.size_px.x + pixel.x;
    if (IS_LISTING) is_seen = is_seen || depth * MARGIN >= uintBitsToFloat(rastered[at].y);
    else if (depth <= 1.0 && !is_cut_out(uv, id)) atomicMax(rastered[at].y, floatBitsToUint(depth));
}

// Returns whether it is to be listed.
bool finish_sifting() {
    if (IS_LISTING && !is_seen) atomicAdd(tally.occluded, 1u);
    return IS_LISTING && is_seen;
}

#endif
