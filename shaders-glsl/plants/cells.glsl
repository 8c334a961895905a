// Takes an organ's cells to a compute rasteriser. A far organ is one lane's work, and the lanes of a
// near one take turns at its segments.
//
// The including shader defines `organ_vertex`.
#ifndef PLANTS_CELLS
#define PLANTS_CELLS

#include "lib/raster.glsl"
#include "plants/records.glsl"

layout(local_size_x = RASTER_GROUP) in;
layout(constant_id = 0) const uint BIN = BIN_NEAR_COMPUTE;

RasterVertex organ_vertex(vec3 position, vec2 uv);

uint own_lane() { return (gl_WorkGroupID.y * DISPATCH_ROW + gl_WorkGroupID.x) * RASTER_GROUP + gl_LocalInvocationIndex; }

RasterRow cell_row(OrganRow row, vec2 across) {
    return RasterRow(organ_vertex(row_point(row, across.x), vec2(across.x, row.along)), organ_vertex(row_point(row, across.y), vec2(across.y, row.along)));
}

void raster_organ(OrganShape shape, uint index, uint columns, bool is_exact) {
    if (organ_lanes(BIN) == 1u) {
        RasterRow low;
        for (uint next = 0u; next <= shape.segments; next++) {
            RasterRow high = cell_row(organ_row(shape, float(next) / float(shape.segments)), vec2(-1.0, 1.0));
            if (next > 0u) raster_piece(low, high, organ_id(index, next - 1u), is_exact);
            low = high;
        }
        return;
    }
    for (uint cell = own_lane() % organ_lanes(BIN); cell < shape.segments * columns; cell += organ_lanes(BIN)) {
        uint segment = uint((float(cell) + 0.5) / float(columns)), column = cell - segment * columns;
        vec2 across = vec2(column_across(column, columns), column_across(column + 1u, columns));
        RasterRow low = cell_row(organ_row(shape, float(segment) / float(shape.segments)), across);
        RasterRow high = cell_row(organ_row(shape, float(segment + 1u) / float(shape.segments)), across);
        raster_piece(low, high, organ_id(index, segment), is_exact);
    }
}

#endif
