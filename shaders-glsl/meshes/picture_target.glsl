// What a compute rasteriser needs to draw into the picture, beside the thin blades.
#ifndef MESHES_PICTURE_TARGET
#define MESHES_PICTURE_TARGET

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include "meshes/views.glsl"
#include "visibility/occlusion.glsl"

const uint FOR_MAPS = 0u;

layout(binding = BIND_RASTERED) buffer Rastered { uint64_t rastered[]; };

float stored_depth(uint view, ivec2 pixel) { return uintBitsToFloat(unpackUint2x32(rastered[pixel.y * frame.size_px.x + pixel.x]).y); }

void store(uint view, ivec2 pixel, float depth, uint id) {
    atomicMax(rastered[pixel.y * frame.size_px.x + pixel.x], packUint2x32(uvec2(id, floatBitsToUint(depth))));
}

#endif
