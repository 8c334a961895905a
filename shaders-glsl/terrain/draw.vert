#version 460
// A patch of the terrain. It writes depth alone; shading needs no more.

#include "terrain/patch.glsl"

void main() { gl_Position = patch_vertex(patches[gl_InstanceIndex], ivec2(gl_VertexIndex % (PATCH_CELLS + 1), gl_VertexIndex / (PATCH_CELLS + 1))); }
