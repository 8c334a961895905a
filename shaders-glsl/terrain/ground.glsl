// The one ground: what the mesh, the roots and the shading all read.
#ifndef TERRAIN_GROUND
#define TERRAIN_GROUND

#include "lib/math.glsl"
#include "lib/view.glsl"
#include "terrain/shared.glsl"
#include "terrain/spacing.glsl"

#extension GL_EXT_samplerless_texture_functions : require
layout(binding = BIND_GROUND_HEIGHTS) uniform texture2DArray ground_heights;
layout(binding = BIND_GROUND_SLOPES) uniform sampler2DArray ground_slopes;
layout(binding = BIND_GROUND_MAPS) uniform sampler2DArray ground_maps;

// A level, and how far it has blended into the next.
struct Lod {
    int level;
    float blend;
};

// Detail follows the eye's height above the ground below it, not above each point, so that
// neighbouring patches agree on it without knowing each other's heights.
float lod_distance(vec2 point) { return length(vec3(point - frame.lod_eye.xz, frame.eye_height_m)); }

// `range_m` is level 0's, and doubles with each level.
float lod_blend(float distance_m, float range_m, int level) {
    return level == GROUND_LEVELS - 1 ? 0.0 : ramp(BLEND_START, 1.0, ldexp(distance_m / range_m, -level));
}

Lod lod_at(vec2 point, float range_m) {
    float distance_m = lod_distance(point);
    int level;
    frexp(max(distance_m / range_m, level_spacing_m(terrain_frame.finest_level - 1)), level);
    level = min(level, GROUND_LEVELS - 1);
    return Lod(level, lod_blend(distance_m, range_m, level));
}

Lod mesh_lod(vec2 point) { return lod_at(point, MESH_RANGE); }
Lod map_lod(vec2 point) { return lod_at(point, 2.0 * MESH_RANGE); }

// For what fine ground does not hold: water and the shadows of hills.
Lod without_fine_ground(Lod lod) { return lod.level < 0 ? Lod(0, 0.0) : lod; }

float ground_sample(ivec2 cell, int level) {
    return texelFetch(ground_heights, ivec3(cell & (GROUND_SIDE - 1), level_layer(level)), 0).x - float(frame.origin.y);
}

// Texel coordinates in a level, where samples lie at whole numbers.
vec2 ground_texel(vec2 point, int level) {
    return ldexp(pattern_point(point, level_span_m(GROUND_SIDE, level)), ivec2(-level));
}

// The height of one level's triangles, whose diagonals run from north-west to south-east.
float level_height(vec2 point, int level) {
    vec2 texel = ground_texel(point, level);
    ivec2 cell = ivec2(floor(texel));
    vec2 f = texel - floor(texel);
    float north_west = ground_sample(cell, level);
    float corner = ground_sample(cell + (f.x > f.y ? ivec2(1, 0) : ivec2(0, 1)), level);
    float south_east = ground_sample(cell + 1, level);
    return north_west + (corner - north_west) * max(f.x, f.y) + (south_east - corner) * min(f.x, f.y);
}

// The local height of the ground as it is drawn.
float ground_height(vec2 point) {
    Lod lod = mesh_lod(point);
    float height = level_height(point, lod.level);
    return lod.blend > 0.0 ? mix(height, level_height(point, lod.level + 1), lod.blend) : height;
}

vec2 ground_uv(vec2 point, int level) { return (ground_texel(point, level) + 0.5) / float(GROUND_SIDE); }

// Filters an array that has `stride` layers for each level.
vec4 sample_levels(sampler2DArray levels, int stride, int layer, vec2 point, Lod lod) {
    vec4 value = textureLod(levels, vec3(ground_uv(point, lod.level), level_layer(lod.level) * stride + layer), 0.0);
    if (lod.blend > 0.0) {
        int next = lod.level + 1;
        value = mix(value, textureLod(levels, vec3(ground_uv(point, next), level_layer(next) * stride + layer), 0.0), lod.blend);
    }
    return value;
}

vec3 ground_normal(vec2 point, Lod lod) {
    vec2 slope = sample_levels(ground_slopes, 1, 0, point, lod).xy;
    return normalize(vec3(-slope.x, 1.0, -slope.y));
}

vec4 ground_map(int map, vec2 point, Lod lod) { return sample_levels(ground_maps, terrain_frame.maps_per_level, map, point, lod); }

// The four strongest of the materials that meet at a point. A scene's other ones cost no registers.
struct MaterialMix {
    vec4 weights;
    uint materials;  // a byte for each
};

const MaterialMix EMPTY_MIX = MaterialMix(vec4(0.0), 0x03020100u);

uint material_in(MaterialMix mixed, int place) { return bitfieldExtract(mixed.materials, 8 * place, 8); }

// Adds to a material's weight. One that is not yet in the mix takes the place of the weakest, if it is stronger.
void add_material(inout MaterialMix mixed, uint material, float weight) {
    bvec4 is_it = equal((uvec4(mixed.materials) >> uvec4(0u, 8u, 16u, 24u)) & 255u, uvec4(material));
    vec4 held = mixed.weights;
    float least = min(min(held.x, held.y), min(held.z, held.w));
    if (any(is_it)) {
        mixed.weights += vec4(is_it) * weight;
    } else if (weight > least) {
        int place = held.x == least ? 0 : held.y == least ? 1 : held.z == least ? 2 : 3;
        mixed.weights = mix(held, vec4(weight), equal(ivec4(0, 1, 2, 3), ivec4(place)));
        mixed.materials = bitfieldInsert(mixed.materials, material, 8 * place, 8);
    }
}

MaterialMix materials_at(vec2 point, Lod lod) {
    MaterialMix mixed = MaterialMix(ground_map(MAP_MATERIALS, point, lod), EMPTY_MIX.materials);
    for (uint first = 4u; first < terrain_frame.material_count; first += 4u) {
        vec4 weights = ground_map(MAP_MATERIALS + int(first / 4u), point, lod);
        if (weights == vec4(0.0)) continue;
        for (uint index = 0u; index < 4u; index++) add_material(mixed, first + index, weights[index]);
    }
    return mixed;
}

// The weights of species `4 * group` and the next three.
vec4 species_weights(uint group, vec2 point, Lod lod) { return ground_map(terrain_frame.species_map + int(group), point, lod); }

// Multipliers for colour (rgb) and for the height of grass (a). A byte of 128 stands for 1.
vec4 ground_tint(vec2 point, Lod lod) {
    return ground_map(MAP_TINT, point, lod) * (255.0 / MAP_UNIT_GAIN);
}

vec3 ground_tint(vec2 point) { return ground_tint(point, map_lod(point)).rgb; }

#endif
