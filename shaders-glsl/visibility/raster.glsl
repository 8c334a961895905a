// The compute rasteriser's side of the visibility buffer. Depth and id share a 64-bit word, depth on
// top, so one atomic maximum is the whole depth test.
//
// The including shader defines `bool is_cut_out(vec2 uv, uint id)`.
#ifndef VISIBILITY_RASTER
#define VISIBILITY_RASTER

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include "visibility/tally.glsl"
#include "visibility/target.glsl"

layout(binding = BIND_RASTERED) buffer Rastered { uint64_t rastered[]; };

// A lane must wait for a read and not for an atomic, so this pays only where most samples lose. A stale depth is only too far.
bool tests_depth_first = false;

void raster_sample(uvec2 pixel, float depth, vec2 uv, uint id) {
    uint at = pixel.y * frame.size_px.x + pixel.x;
    if (tests_depth_first && floatBitsToUint(depth) < unpackUint2x32(rastered[at]).y) return;
    // Only an orthographic view has anything before its near plane.
    if (depth <= 1.0 && !is_cut_out(uv, id)) atomicMax(rastered[at], packUint2x32(uvec2(id, floatBitsToUint(depth))));
}

#endif
