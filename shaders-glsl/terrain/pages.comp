#version 460
// Writes pages of one level of the clipmap. What a chunk has not yet supplied comes from the parent
// level, so every page is always whole and new detail morphs in. Pages share no texels, so there
// is no border for a crack to open along.

#include "shared/frame.glsl"
#include "terrain/shared.glsl"
#include "terrain/spacing.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(push_constant) uniform Batch {
    int level;
};
layout(binding = BIND_PAGE_JOBS) readonly buffer PageJobs { PageJob jobs[]; };
layout(binding = BIND_PAGE_DATA) readonly buffer PageData { uint data[]; };
layout(binding = BIND_GROUND_HEIGHTS, r32f) uniform image2DArray heights;
layout(binding = BIND_GROUND_SLOPES, rg16f) uniform image2DArray slopes;
layout(binding = BIND_GROUND_MAPS, rgba8) uniform image2DArray maps;
layout(binding = BIND_GROUND_WATER, rgba16f) uniform image2DArray water;

// A chunk is its heights, with a border all round, then a plane of words for each map. Last come two
// words of water for each sample or, in a fine chunk, one more plane with its presence.
const int SAMPLES_SIDE = PAGE_SIDE + 1;
const int HEIGHTS_SIDE = SAMPLES_SIDE + 2;

float chunk_height(PageJob job, ivec2 cell) {
    return uintBitsToFloat(data[job.data + uint((cell.y + 1) * HEIGHTS_SIDE + cell.x + 1)]);
}

// Where a plane starts, after the heights.
uint plane_word(PageJob job, int plane) { return job.data + uint(HEIGHTS_SIDE * HEIGHTS_SIDE + plane * SAMPLES_SIDE * SAMPLES_SIDE); }

vec4 chunk_map(PageJob job, ivec2 cell, int map) {
    return unpackUnorm4x8(data[plane_word(job, map) + uint(cell.y * SAMPLES_SIDE + cell.x)]);
}

vec4 chunk_water(PageJob job, ivec2 cell) {
    uint word = plane_word(job, terrain_frame.maps_per_level) + uint(2 * (cell.y * SAMPLES_SIDE + cell.x));
    return vec4(unpackHalf2x16(data[word]), unpackHalf2x16(data[word + 1u]));
}

void main() {
    PageJob job = jobs[gl_WorkGroupID.z];
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 world = job.chunk * PAGE_SIDE + cell;
    ivec2 texel = world & (GROUND_SIDE - 1);

    // A sample lies on a parent's sample, or half way along one of its triangles' edges.
    ivec2 before = (world >> 1) & (GROUND_SIDE - 1);
    ivec2 after = ((world + 1) >> 1) & (GROUND_SIDE - 1);
    int layer = level_layer(level);
    int parent = level_layer(level + 1);
    bool has_chunk = job.fade > 0.0;
    float shown = has_chunk && level < 0 ? job.fade * chunk_map(job, cell, terrain_frame.maps_per_level).x : job.fade;
    bool has_parent = shown < 1.0 && level + 1 < GROUND_LEVELS;
    float own = has_parent ? shown : 1.0;

    vec3 shape = vec3(0.0);  // height and slope
    if (has_chunk) {
        vec2 rise = vec2(chunk_height(job, cell + ivec2(1, 0)) - chunk_height(job, cell - ivec2(1, 0)),
                         chunk_height(job, cell + ivec2(0, 1)) - chunk_height(job, cell - ivec2(0, 1)));
        shape = own * vec3(chunk_height(job, cell), rise / (2.0 * level_spacing_m(level)));
    }
    if (has_parent) {
        shape += 0.5 * (1.0 - own)
               * vec3(imageLoad(heights, ivec3(before, parent)).x + imageLoad(heights, ivec3(after, parent)).x,
                      imageLoad(slopes, ivec3(before, parent)).xy + imageLoad(slopes, ivec3(after, parent)).xy);
    }
    imageStore(heights, ivec3(texel, layer), vec4(shape.x));
    imageStore(slopes, ivec3(texel, layer), vec4(shape.yz, 0.0, 0.0));

    if (terrain_frame.has_water_bodies != 0u && level >= 0) {
        vec4 value = has_chunk ? own * chunk_water(job, cell) : vec4(0.0);
        if (has_parent) value += 0.5 * (1.0 - own) * (imageLoad(water, ivec3(before, parent)) + imageLoad(water, ivec3(after, parent)));
        imageStore(water, ivec3(texel, layer), value);
    }

    for (int map = 0; map < terrain_frame.maps_per_level; map++) {
        vec4 value = has_chunk ? own * chunk_map(job, cell, map) : vec4(0.0);
        if (has_parent) {
            int above = parent * terrain_frame.maps_per_level + map;
            value += 0.5 * (1.0 - own) * (imageLoad(maps, ivec3(before, above)) + imageLoad(maps, ivec3(after, above)));
        }
        imageStore(maps, ivec3(texel, layer * terrain_frame.maps_per_level + map), value);
    }
}
