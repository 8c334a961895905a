#version 460
// Thin organs: the same strips as the draws', through the compute rasteriser.

#include "visibility/raster.glsl"

#include "plants/cells.glsl"

vec4 cutter;

bool is_cut_out(vec2 uv, uint id) { return is_organ_cut_out(cutter, uv); }

RasterVertex organ_vertex(vec3 position, vec2 uv) { return raster_vertex(position, uv); }

void main() {
    if (own_lane() / organ_lanes(BIN) >= counters.organ_bins[BIN]) return;
    uint index = instance_index(BIN, own_lane() / organ_lanes(BIN));
    OrganInstance instance = load_instance(index);
    Plant plant = load_plant(instance);
    OrganShape shape = shape_of(plant, instance);
    if (BIN == BIN_FAR_COMPUTE && is_tallied_as_occluded(organ_sphere(plant, shape), true)) return;
    cutter = organ_cutter(shape);
    // No leaf with relief is in this bin, so the code for that can go.
    if (BIN == BIN_FAR_COMPUTE) shape.relief = 0.0;
    // Short, twisted leaves would differ from the draws' as lines.
    raster_organ(shape, index, instance.columns, true);
}
