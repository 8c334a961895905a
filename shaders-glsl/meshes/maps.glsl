// The maps that meshes are drawn into, to read: each texel holds metres towards its light.
#ifndef MESHES_MAPS
#define MESHES_MAPS

#include "meshes/views.glsl"

layout(binding = BIND_MESH_MAPS) readonly buffer MeshMaps { float mesh_maps[]; };

#endif
