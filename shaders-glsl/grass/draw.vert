#version 460
// Wide blades: an instance is a blade, and the vertex index says which row and edge.

#include "grass/records.glsl"
#include "grass/strip.glsl"

layout(constant_id = 0) const uint BIN = BIN_NEAR_HARDWARE;
layout(constant_id = 2) const bool IS_SIFTED = false;

layout(binding = BIND_SIFTED) readonly buffer Sifted { uint sifted[]; };

layout(location = 0) flat out uint id;
layout(location = 1) out vec2 uv;

void main() {
    uint index = IS_SIFTED ? sifted[gl_InstanceIndex] : blade_index(BIN, gl_InstanceIndex);
    Blade blade = load_blade(index);
    // Ids count segments of the 15-vertex shape, of which the odd ones outlast the morph.
    uint row_index = BIN == BIN_NEAR_HARDWARE ? gl_VertexIndex >> 1 : gl_VertexIndex | 1;
    float edge = (gl_VertexIndex & 1) == 0 ? -1.0 : 1.0;

    Strip strip = make_strip(blade, is_twin_row(blade, row_index));
    float t = BIN == BIN_NEAR_HARDWARE ? near_row(strip, row_index) : far_row(strip, row_index >> 1);
    Row row = strip_row(strip, t);
    gl_Position = frame.clip_from_local * vec4(row.center + row.half_side * edge, 1.0);
    id = make_id(KIND_BLADE, index, row_index);
    uv = head_uv(row, t, edge);
}
