// The terrain's mesh, after Strugar, "Continuous Distance-Dependent Level of Detail for Rendering
// Heightmaps" (2009). Vertices morph up and down, never sideways, so that the surface stays the one
// that `ground_height` describes.
#ifndef TERRAIN_PATCH
#define TERRAIN_PATCH

#include "terrain/ground.glsl"

layout(binding = BIND_PATCHES) readonly buffer Patches { Patch patches[]; };

vec2 cell_point(ivec2 cell, int level) {
    return vec2((cell << (level + FINE_LEVELS)) - (frame.origin.xz << FINE_LEVELS)) / float(1 << FINE_LEVELS);
}

// In clip space. `corner` is in cells from the patch's own.
vec4 patch_vertex(Patch piece, ivec2 corner) {
    int level = piece.level;
    ivec2 cell = piece.corner + corner;
    float blend = lod_blend(lod_distance(cell_point(cell, level)), MESH_RANGE, level);

    float height;
    if (blend == 1.0) {
        // Wholly morphed vertices join the coarser level's, which leaves no T-junction to leak.
        cell &= ~1;
        height = ground_sample(cell >> 1, level + 1);
    } else {
        height = ground_sample(cell, level);
        if (blend > 0.0) {
            float coarse = 0.5 * (ground_sample(cell >> 1, level + 1) + ground_sample((cell + 1) >> 1, level + 1));
            height = mix(height, coarse, blend);
        }
    }
    vec2 point = cell_point(cell, level);
    return frame.clip_from_local * vec4(point.x, height, point.y, 1.0);
}

#endif
