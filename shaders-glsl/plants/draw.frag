#version 460
// Writes an organ's id inside its outline.

#include "plants/cutter.glsl"

layout(location = 0) flat in uint id;
layout(location = 1) in vec2 uv;
layout(location = 2) flat in vec4 cutter;
layout(location = 0) out uint drawn_id;

void main() {
    if (is_organ_cut_out(cutter, uv)) discard;
    drawn_id = id;
}
