#version 460
// Maps the share of the wind that ridges and woods take, as `world/query/shelter.rs` works it out.

#include "interaction/field.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_FIELDS, rgba16f) writeonly uniform image2DArray fields;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 point = shelter_corner() + vec2(texel << SHELTER_LEVEL);
    float own_m = level_height(point, SHELTER_LEVEL);
    float steepest = 0.0;
    for (uint step = 0u; step < SHELTER_STEPS; step++) {
        float distance_m = SHELTER_FIRST_M * float(1u << step);
        vec2 there = point - direction_of(frame.wind.mean_m_s) * distance_m;
        float top_m = level_height(there, SHELTER_LEVEL);
        for (uint first = 0u; first < interaction_frame.tree_kinds; first += 4u) {
            top_m += SHELTER_WOOD_M * dot(ground_map(terrain_frame.tree_map + int(first / 4u), there, Lod(SHELTER_LEVEL, 0.0)), vec4(1.0));
        }
        steepest = max(steepest, (top_m - own_m) / distance_m);
    }
    imageStore(fields, ivec3(texel, LAYER_SHELTER), vec4(interaction_frame.shelter * smoothstep(SHELTER_LEAST_RISE, SHELTER_FULL_RISE, steepest)));
}
