#version 460
// Wide organs: an instance is an organ, and the vertex index says which corner of the finest grid.
// Corners that its own grid lacks fall on ones that it has.

#include "plants/records.glsl"

layout(constant_id = 0) const uint BIN = BIN_NEAR_HARDWARE;
layout(constant_id = 1) const uint LIST = NOT_SIFTED;

layout(binding = BIND_SIFTED) readonly buffer Sifted { uint sifted[]; };

layout(location = 0) flat out uint id;
layout(location = 1) out vec2 uv;
layout(location = 2) flat out vec4 cutter;

void main() {
    const uint ROW = LIST == SIFTED_SMALL_ORGANS ? SMALL_ORGAN_COLUMNS + 1u : BIN == BIN_NEAR_HARDWARE ? ORGAN_COLUMNS + 1u : 2u;
    uint index = LIST == NOT_SIFTED ? instance_index(BIN, gl_InstanceIndex) : sifted[sifted_index(LIST, gl_InstanceIndex)];
    OrganInstance instance = load_instance(index);
    OrganShape shape = load_shape(instance);
    uint segment = min(gl_VertexIndex / ROW, instance.segments);
    float across = column_across(min(gl_VertexIndex % ROW, instance.columns), instance.columns);
    OrganRow row = organ_row(shape, float(segment) / float(instance.segments));
    gl_Position = frame.clip_from_local * vec4(row_point(row, across), 1.0);
    id = organ_id(index, min(segment, ORGAN_SEGMENTS - 1u));
    uv = vec2(across, row.along);
    cutter = organ_cutter(shape);
}
