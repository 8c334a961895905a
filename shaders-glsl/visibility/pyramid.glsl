// Where the tiles of the depth pyramid lie in its buffer: the coarse ones, and then the fine.
#ifndef VISIBILITY_PYRAMID
#define VISIBILITY_PYRAMID

#include "shared/frame.glsl"
#include "visibility/shared.glsl"

uvec2 coarse_tiles() { return (frame.size_px + COARSE_TILE_PX - 1u) / COARSE_TILE_PX; }

uint pyramid_index(uvec2 tile, bool is_coarse) {
    uvec2 count = coarse_tiles();
    return is_coarse ? tile.y * count.x + tile.x : count.x * (count.y + tile.y * (COARSE_TILE_PX / FINE_TILE_PX)) + tile.x;
}

#endif
