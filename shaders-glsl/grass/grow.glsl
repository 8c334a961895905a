// Poses a blade and puts it in its bin.
#ifndef GRASS_GROW
#define GRASS_GROW

#include "grass/emit.glsl"
#include "grass/sprout.glsl"

// `head_m` is the width of its head, if it has one.
void emit_grown(Blade blade, float head_m) {
    // A head is short, so it counts for only part of its width.
    const float HEAD_WIDTH_SHARE = 0.35;
    float width_px = max(blade.width_m, HEAD_WIDTH_SHARE * head_m) * pixels_per_m(blade.root, blade.height_m + head_m);
    emit(blade, strip_morph(blade.height_m, distance(blade.root, frame.lod_eye)) < 1.0, width_px < grass_frame.handover_px);
}

void grow_blade(Sprout sprout) {
    Blade blade, top;
    if (pose_blade(sprout, blade, top)) emit_grown(top, sprout.widest_m);
    // The room that was left for clippings is not for the rest.
    if (!has_marks() || is_in_view(sprout, 0.0)) emit_grown(blade, sprout.widest_m);
}

#endif
