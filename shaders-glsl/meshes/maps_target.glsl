// What a compute rasteriser needs to draw into the shadow maps. Positive floats sort as their bits do.
#ifndef MESHES_MAPS_TARGET
#define MESHES_MAPS_TARGET

#include "meshes/views.glsl"

const uint FOR_MAPS = 1u;

layout(binding = BIND_MESH_MAPS) buffer MeshMaps { uint mesh_maps[]; };

bool is_occluded(vec4 sphere) { return false; }

float stored_depth(uint view, ivec2 texel) { return uintBitsToFloat(mesh_maps[map_index(view, texel)]); }

void store(uint view, ivec2 texel, float depth, uint id) { atomicMax(mesh_maps[map_index(view, texel)], floatBitsToUint(depth)); }

#endif
