#version 460
// Sends skylight down each column of the leaf grids, along a bundle of rays. Light that comes down the
// gaps counts in full, since it is transmittance that is averaged and not leaf area.

#include "grass/leaf_profile.glsl"
#include "plants/leaf_grid.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_LEAF_AREAS) readonly buffer LeafAreas { uint leaf_areas[]; };
// The square root of the light under each cell, and over it.
layout(binding = BIND_PLANT_SKYLIGHT, rg8) writeonly uniform image2DArray skylight;

void main() {
    const int RAYS = 9;
    // The bundle's radius, as a share of the height, and the least that it may be.
    const float SPREAD = 0.5, LEAST_CELLS = 1.5;
    uvec2 column = gl_GlobalInvocationID.xy;
    uint cascade = gl_GlobalInvocationID.z;
    if (max(column.x, column.y) >= plant_frame.grid_side) return;

    float leaf_area[RAYS];
    for (int ray = 0; ray < RAYS; ray++) leaf_area[ray] = 0.0;
    float over = 1.0;
    for (int layer = int(LEAF_GRID_LAYERS) - 1; layer >= 0; layer--) {
        float radius = max(SPREAD * layer_height_m(float(layer) + 0.5) / plant_frame.leaf_grids[cascade].texel_m, LEAST_CELLS);
        float light = 0.0;
        for (int ray = 0; ray < RAYS; ray++) {
            vec2 offset = unit_at(GOLDEN_ANGLE * float(ray)) * (radius * sqrt(float(ray) / float(RAYS - 1)));
            ivec2 crossed = clamp(ivec2(column) + ivec2(round(offset)), 0, int(plant_frame.grid_side) - 1);
            leaf_area[ray] += float(leaf_areas[leaf_cell(cascade, uint(layer), uvec2(crossed))]);
            light += exp(leaf_area[ray] * (-DIFFUSE_EXTINCTION / LEAF_GRID_STEPS));
        }
        float under = sqrt(light / float(RAYS));
        imageStore(skylight, ivec3(column, cascade * LEAF_GRID_LAYERS + uint(layer)), vec4(under, over, 0.0, 0.0));
        over = under;
    }
}
