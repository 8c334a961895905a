#version 460
// Sifts the far blades that are bound for the draws.

#include "grass/records.glsl"
#include "grass/segments.glsl"
#include "visibility/sift.glsl"

layout(local_size_x = RASTER_GROUP) in;

bool is_cut_out(vec2 uv, uint id) { return false; }

void main() {
    if (own_lane() >= counters.bins[BIN_FAR_HARDWARE]) return;
    uint index = blade_index(BIN_FAR_HARDWARE, own_lane());
    Blade blade = load_blade(index);
    vec4 sphere = blade_sphere(blade);
    is_seen = blade.width_m * pixels_per_m(sphere.xyz, sphere.w) > WIDEST_SIFTED_PX;
    if (!is_seen && !is_occluded(sphere)) raster_far_blade(blade, 0u, 0u, true);
    if (finish_sifting()) sifted[take_place(SIFTED_BLADES, 2u * FAR_SEGMENTS - 1u)] = index;
}
