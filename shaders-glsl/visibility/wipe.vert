#version 460
// Clears the depth of those coarse tiles in which the last frame drew anything. Six vertices make a tile.

#include "visibility/pyramid.glsl"

layout(binding = BIND_DRAWN_TILES) readonly buffer DrawnTiles { uint drawn_tiles[]; };

void main() {
    const uvec2 CORNERS[6] = uvec2[](uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 0), uvec2(1, 1), uvec2(0, 1));
    uint index = uint(gl_VertexIndex) / 6u, across = coarse_tiles().x;
    uvec2 corner = uvec2(index % across, index / across) + CORNERS[gl_VertexIndex % 6] * uint(drawn_tiles[index] != 0u);
    gl_Position = vec4(vec2(2u * COARSE_TILE_PX * corner) / vec2(frame.size_px) - 1.0, 0.0, 1.0);
}
