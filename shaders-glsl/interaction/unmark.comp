#version 460
// Clears the levels of marks that are in use. A transfer would go through the raster units, which may be far slower.

#include "interaction/field.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_FIELDS, rgba16f) writeonly uniform image2DArray fields;

void main() {
    for (int layer = 0; layer < 2 * MARK_LEVELS; layer++) {
        if ((interaction_frame.mark_levels >> layer / 2 & 1u) != 0u) imageStore(fields, ivec3(gl_GlobalInvocationID.xy, LAYER_MARKS + layer), vec4(0.0));
    }
}
