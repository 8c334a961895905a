// Reads the grids of lists that `render/frame/bins.rs` makes.
#ifndef LIB_BINS
#define LIB_BINS

layout(binding = BIND_BINS) readonly buffer Bins { uint bins[]; };

// The first and the end of the places in `bins` that hold a cell's list.
uvec2 bin_list(uint grid, ivec2 cell, int columns) {
    uint at = grid + uint(cell.y * columns + cell.x);
    return uvec2(bins[at], bins[at + 1u]);
}

#endif
