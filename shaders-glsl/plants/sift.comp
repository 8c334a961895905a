#version 460
// Sifts the far organs that are bound for the draws.

#include "plants/cells.glsl"
#include "visibility/sift.glsl"

vec4 cutter;

bool is_cut_out(vec2 uv, uint id) { return is_organ_cut_out(cutter, uv); }

RasterVertex organ_vertex(vec3 position, vec2 uv) { return raster_vertex(position, uv); }

void main() {
    if (own_lane() >= counters.organ_bins[BIN]) return;
    uint index = instance_index(BIN, own_lane());
    OrganInstance instance = load_instance(index);
    Plant plant = load_plant(instance);
    OrganShape shape = shape_of(plant, instance);
    vec4 sphere = organ_sphere(plant, shape);
    cutter = organ_cutter(shape);
    is_seen = 2.0 * shape.half_width_m * pixels_per_m(sphere.xyz, sphere.w) > WIDEST_SIFTED_PX;
    if (!is_seen && !is_occluded(sphere)) raster_organ(shape, index, 1u, true);
    if (finish_sifting()) sifted[sifted_index(SIFTED_FAR_ORGANS, take_place(SIFTED_FAR_ORGANS, 2u * ORGAN_FAR_SEGMENTS))] = index;
}
