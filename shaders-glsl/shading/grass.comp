#version 460
// Shades blades and cards.

#include "shading/grass_hit.glsl"
#include "shading/pixels.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_GRASS, pixel)) return;
    Hit hit = locate_hit(pixel.at, pixel.id, pixel.depth);
    rebuild_grass(hit);
    shade(pixel.at, hit);
}
