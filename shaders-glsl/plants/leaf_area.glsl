// Adds an organ's area to the leaf grids.
#ifndef PLANTS_LEAF_AREA
#define PLANTS_LEAF_AREA

#include "plants/leaf_grid.glsl"
#include "plants/organ.glsl"

layout(binding = BIND_LEAF_AREAS) buffer LeafAreas { uint leaf_areas[]; };

// `rank`, from 0 to 1, chooses the points along it.
void add_leaf_area(Plant plant, OrganShape shape, float length_m, float rank) {
    // A stem shows its whole width from most sides, and a leaf half of it.
    const float ROUND_GAIN = 1.6;
    // Pressed plants lie in a mat, of which only the top is seen, open to the sky.
    const float MAT_SHARE = 0.25;
    // It shades what lies within this share of its distance, and is added in up to this many pieces.
    const float REACH = 0.12, MAX_PIECES = 6.0, PIECE_CELLS = 1.5;
    float uncut = (shape.organ.part & PART_IS_CUT) != 0u ? shape.carved : 1.0;
    float area_m2 = 2.0 * shape.half_width_m * length_m * mix(1.0, organ_fill(shape.organ), uncut)
                  * (organ_form(shape.organ) == FORM_LEAF ? 1.0 : ROUND_GAIN) * mix(1.0, MAT_SHARE, flatness(plant.push));
    float reach_m = REACH * shape.distance_m + 0.5 * length_m;
    uint last = min(uint(cascade_at(shape.distance_m + reach_m) + LEAF_GRID_BLEND), PLANT_CASCADES - 1u);
    Bezier curve = Bezier(shape.organ.a, shape.organ.b, shape.organ.c);
    for (uint cascade = uint(cascade_at(max(shape.distance_m - reach_m, 0.01))); cascade <= last; cascade++) {
        float cell_m = plant_frame.leaf_grids[cascade].texel_m;
        float pieces = min(ceil(length_m / (PIECE_CELLS * cell_m)), MAX_PIECES);
        uint steps = uint(LEAF_GRID_STEPS * area_m2 / (pieces * square(cell_m)) + rank);
        for (float piece = 0.0; piece < pieces; piece++) {
            vec3 point = level_vector(plant.root.xz) + turned(shape.stance, shape.organ.base + bezier_point(curve, within(piece_of(shape), (piece + rank) / pieces)));
            uvec2 column = uvec2(ivec2(floor(leaf_grid_point(cascade, point.xz))));
            if (max(column.x, column.y) < plant_frame.grid_side) atomicAdd(leaf_areas[leaf_cell(cascade, uint(layer_at(point.y)), column)], steps);
        }
    }
}

#endif
