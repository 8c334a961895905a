// Grids of the plants' leaf area, in the same cascades as their shadow maps.
//
// Plants enter them standing upright, and are looked up in the same way. Neighbours lean together, so
// the shade that they give each other then moves with them, and never flickers in the wind.
#ifndef PLANTS_LEAF_GRID
#define PLANTS_LEAF_GRID

#include "plants/cascades.glsl"
#include "plants/plant.glsl"

// Areas are added as integers, with this many steps to the area of a cell's floor.
const float LEAF_GRID_STEPS = 4096.0;
// A cascade gives way to the next over this share of its span.
const float LEAF_GRID_BLEND = 0.5;

// Layers thicken with height, four to a doubling, so that a lawn has several beside reeds.
float layer_at(float height_m) {
    return min(4.0 * log2(1.0 + 15.0 * max(height_m, 0.0) / grass_frame.tallest_canopy_m), float(LEAF_GRID_LAYERS) - 1e-3);
}

float layer_height_m(float layer) { return (exp2(layer / 4.0) - 1.0) * grass_frame.tallest_canopy_m / 15.0; }

vec2 leaf_grid_point(uint cascade, vec2 point) { return map_point(plant_frame.leaf_grids[cascade], level_vector(point)).xy; }

uint leaf_cell(uint cascade, uint layer, uvec2 column) {
    return ((cascade * LEAF_GRID_LAYERS + layer) * plant_frame.grid_side + column.y) * plant_frame.grid_side + column.x;
}

#endif
