// The picture, as a compute rasteriser's target.
#ifndef VISIBILITY_TARGET
#define VISIBILITY_TARGET

#include "lib/raster.glsl"
#include "lib/view.glsl"

bool is_cut_out(vec2 uv, uint id);

// The position must lie beyond the near plane.
RasterVertex raster_vertex(vec3 position, vec2 uv) {
    vec3 screen = screen_from_local(position);
    return RasterVertex(screen.xy, vec3(1.0, uv) * screen.z);
}

vec2 raster_size() { return vec2(frame.size_px); }

#endif
