// Reads the grids of lists that `render/frame/bins.rs` makes.
#ifndef LIB_BINS
#define LIB_BINS

#include "shared/frame.glsl"

layout(binding = BIND_BINS) readonly buffer Bins { uint bins[]; };

// The first and the end of the places in `bins` that hold a cell's list.
uvec2 bin_list(uint grid, ivec2 cell, int columns) {
    uint at = grid + uint(cell.y * columns + cell.x);
    return uvec2(bins[at], bins[at + 1u]);
}

// The same for a grid of the picture's tiles.
uvec2 picture_list(uint grid, ivec2 pixel, int tile_px) { return bin_list(grid, pixel / tile_px, (int(frame.size_px.x) + tile_px - 1) / tile_px); }

#endif
