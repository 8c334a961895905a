#version 460
// Tufts through the compute rasteriser. Several lanes take turns at a tuft's rows.

#include "visibility/raster.glsl"

#include "grass/card.glsl"
#include "grass/records.glsl"

layout(local_size_x = RASTER_GROUP) in;
layout(constant_id = 0) const uint BIN = BIN_NEAR_COMPUTE;

float lod;

bool is_cut_out(vec2 uv, uint id) { return is_card_cut_out(uv, lod); }

RasterVertex corner(Card card, vec2 uv) { return raster_vertex(card_point(card, uv), uv); }

void main() {
    uint lanes = BIN == BIN_NEAR_COMPUTE ? NEAR_CARD_LANES : FAR_CARD_LANES;
    uint lane = (gl_WorkGroupID.y * DISPATCH_ROW + gl_WorkGroupID.x) * RASTER_GROUP + gl_LocalInvocationIndex;
    if (lane / lanes >= counters.bins[BIN]) return;
    uint index = blade_index(BIN, lane / lanes);
    Blade tuft = load_blade(index);
    if (BIN == BIN_FAR_COMPUTE && is_tallied_as_occluded(vec4(tuft.root, tuft.height_m + tuft.width_m), lane % lanes == 0u)) return;
    lod = card_lod(tuft);

    for (uint quad = 0u; quad < CARD_QUADS; quad++) {
        Card card = make_card(tuft, quad, tuft.push);
        RasterVertex low_right = corner(card, vec2(1.0, 0.0));
        RasterVertex high_left = corner(card, vec2(0.0, 1.0));
        uint id = make_id(KIND_CARD, index, quad);
        raster_triangle(corner(card, vec2(0.0)), low_right, high_left, id, lane % lanes, lanes);
        raster_triangle(low_right, corner(card, vec2(1.0)), high_left, id, lane % lanes, lanes);
    }
}
