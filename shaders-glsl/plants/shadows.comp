#version 460
// Draws one bin of casters into the plants' shadow maps. Positive floats sort as their bits do.

#include "plants/cascades.glsl"
#include "plants/cells.glsl"

layout(binding = BIND_PLANT_MAPS) buffer PlantMaps { uint plant_maps[]; };

uint cascade;
vec4 cutter;

vec2 raster_size() { return vec2(plant_frame.map_side); }

void raster_sample(uvec2 texel, float depth, vec2 uv, uint id) {
    if (!is_organ_cut_out(cutter, uv)) atomicMax(plant_maps[(cascade * plant_frame.map_side + texel.y) * plant_frame.map_side + texel.x], floatBitsToUint(depth));
}

RasterVertex organ_vertex(vec3 position, vec2 uv) {
    vec3 at = map_point(plant_frame.cascades[cascade], position);
    return RasterVertex(at.xy, vec3(1.0, uv) * at.z);
}

void main() {
    uint place = own_lane() / organ_lanes(BIN);
    if (place >= counters.organ_bins[BIN]) return;
    OrganInstance instance = load_instance(instance_index(BIN, place));
    Plant plant = load_plant(instance);
    OrganShape shape = shape_of(plant, instance);
    cascade = instance.cascade;
    cutter = organ_cutter(shape);
    float share = caster_share(2.0 * shape.half_width_m, cascade);
    shape.half_width_m *= rank_fade(second_rank(plant, shape.organ), share) / min(share, 1.0);
    if (organ_form(shape.organ) != FORM_LEAF) shape.aim = frame.sun;
    raster_organ(shape, 0u, 1u, false);
}
