// The compute rasteriser's side of the visibility buffer. Depth and id share a 64-bit word, depth on
// top, so one atomic maximum is the whole depth test.
//
// The including shader defines `bool is_cut_out(vec2 uv, uint id)`.
#ifndef VISIBILITY_RASTER
#define VISIBILITY_RASTER

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include "lib/raster.glsl"
#include "lib/view.glsl"

layout(binding = BIND_RASTERED) buffer Rastered { uint64_t rastered[]; };

bool is_cut_out(vec2 uv, uint id);

// The position must lie beyond the near plane.
RasterVertex raster_vertex(vec3 position, vec2 uv) {
    vec3 screen = screen_from_local(position);
    return RasterVertex(screen.xy, vec3(1.0, uv) * screen.z);
}

vec2 raster_size() { return vec2(frame.size_px); }

void raster_sample(uvec2 pixel, float depth, vec2 uv, uint id) {
    // Only an orthographic view has anything before its near plane.
    if (depth <= 1.0 && !is_cut_out(uv, id)) atomicMax(rastered[pixel.y * frame.size_px.x + pixel.x], packUint2x32(uvec2(id, floatBitsToUint(depth))));
}

#endif
