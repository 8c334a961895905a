// Takes a blade's segments to a compute rasteriser.
#ifndef GRASS_SEGMENTS
#define GRASS_SEGMENTS

#include "grass/strip.glsl"
#include "visibility/target.glsl"

uint own_lane() { return (gl_WorkGroupID.y * DISPATCH_ROW + gl_WorkGroupID.x) * RASTER_GROUP + gl_LocalInvocationIndex; }

// However it bends, a blade stays within about its own length of its root.
vec4 blade_sphere(Blade blade) {
    float width_m = blade.width_m * (blade.is_stalk ? max(species[blade.species].head_width, 1.0) : 1.0);
    return vec4(blade.root, LENGTH_MARGIN * (blade.height_m + width_m));
}

RasterRow raster_row(Strip strip, float t) {
    Row row = strip_row(strip, t);
    return RasterRow(raster_vertex(row.center - row.half_side, head_uv(row, t, -1.0)), raster_vertex(row.center + row.half_side, head_uv(row, t, 1.0)));
}

// Each segment's id is `id_step` more than the last's.
void raster_far_blade(Blade blade, uint id, uint id_step, bool is_exact) {
    bool folds = is_twin_row(blade, 0u);
    Strip strip = make_strip(blade, folds);
    RasterRow low = raster_row(strip, far_row(strip, 0u));
    if (folds) strip = make_strip(blade, false);
    for (uint segment = 0u; segment < FAR_SEGMENTS; segment++) {
        RasterRow high = raster_row(strip, far_row(strip, segment + 1u));
        raster_piece(low, high, id + segment * id_step, is_exact);
        low = high;
    }
}

#endif
