#version 460
// Stands the copies of hedges, walls, fences and buildings on the ground as it is drawn, a lane to each.

#include "meshes/copies.glsl"

layout(local_size_x = GROUP_SIDE * GROUP_SIDE) in;

layout(binding = BIND_LINE_KINDS) readonly buffer LineKinds { LineKind line_kinds[]; };
layout(binding = BIND_LINE_COPIES) readonly buffer LineCopies { LineCopy line_copies[]; };

// Raises X to the pitch of `x_axis`, and then turns it about Y to its heading.
vec4 aimed(vec3 x_axis) {
    vec2 turn = unit_at(0.5 * atan(-x_axis.z, x_axis.x));
    vec2 pitch = unit_at(0.5 * atan(x_axis.y, length(x_axis.xz)));
    return vec4(turn.y * pitch.y, turn.y * pitch.x, turn.x * pitch.y, turn.x * pitch.x);
}

void main() {
    if (gl_GlobalInvocationID.x >= line_copies.length()) return;
    LineCopy copy = line_copies[gl_GlobalInvocationID.x];
    LineKind kind = line_kinds[copy.kind];
    vec2 point = vec2(copy.cell - frame.origin.xz) + copy.within;
    uint hash = hash_cell(copy.cell, floatBitsToUint(copy.within.x));
    Instance instance = stand_copy(kind.copies, point, UP, copy.scale, unit2(hash).x, hash);

    if (kind.fit != LINE_LOOSE) {
        vec4 sphere = variants[instance.variant].sphere;
        vec3 x_axis = level_vector(copy.reach);
        if (kind.fit == LINE_JOINED) {
            // Both joints lie on the ground, so neighbours meet whatever the slope.
            vec2 heights = vec2(ground_height(point - copy.reach), ground_height(point + copy.reach));
            x_axis.y = 0.5 * (heights.y - heights.x);
            instance.scale *= length(x_axis) / length(copy.reach);
            instance.position.y = heights.x + x_axis.y - kind.copies.sink_m * copy.scale;
            // The middle of the model lies between them, wherever its origin is.
            instance.position -= normalize(x_axis) * (sphere.x * instance.scale);
            // Copies differ in colour, which in one wall would show its joints.
            instance.tint = kind.copies.tint;
        }
        instance.rotation = aimed(x_axis);
        instance.sphere.xyz = instance.position + rotate(instance.rotation, sphere.xyz * instance.scale);
        instance.sphere.w *= instance.scale / copy.scale;
    }
    queue_copy(instance, mesh_frame.drawn_views, 1.0);
}
