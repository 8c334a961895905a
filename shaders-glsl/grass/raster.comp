#version 460
// Thin blades: the same strips as the draws', through the compute rasteriser. A far blade is one
// lane's work. A near one is long, so each of its segments has a lane.

#include "visibility/raster.glsl"

#include "grass/head.glsl"
#include "grass/records.glsl"
#include "grass/segments.glsl"

layout(local_size_x = RASTER_GROUP) in;
layout(constant_id = 0) const uint BIN = BIN_NEAR_COMPUTE;

Blade blade;
Strip strip;

bool is_cut_out(vec2 uv, uint id) {
    return BIN == BIN_NEAR_COMPUTE && is_head_cut_out(strip.head_kind, uv, blade.hash, strip.morph);
}

void main() {
    uint place = BIN == BIN_NEAR_COMPUTE ? own_lane() / NEAR_BLADE_LANES : own_lane();
    if (place >= counters.bins[BIN]) return;
    uint index = blade_index(BIN, place);
    blade = load_blade(index);
    if (BIN == BIN_FAR_COMPUTE) {
        // Ids count the segments of the 15-vertex shape, of which the odd ones outlast the morph.
        if (!is_tallied_as_occluded(blade_sphere(blade), true)) raster_far_blade(blade, make_id(KIND_BLADE, index, 1u), make_id(0u, 0u, 2u), false);
        return;
    }
    uint segment = own_lane() % NEAR_BLADE_LANES;
    if (segment >= NEAR_SEGMENTS) return;
    strip = make_strip(blade, is_twin_row(blade, segment));
    RasterRow low = raster_row(strip, near_row(strip, segment));
    if (is_twin_row(blade, segment) != is_twin_row(blade, segment + 1u)) strip = make_strip(blade, false);
    raster_piece(low, raster_row(strip, near_row(strip, segment + 1u)), make_id(KIND_BLADE, index, segment), true);
}
