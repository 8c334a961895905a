#version 460
// Shades blades and cards.

#include "shading/grass_hit.glsl"
#include "shading/pixels.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_GRASS, pixel)) return;
    Hit hit = locate_hit(pixel);
    rebuild_grass(hit);
    shade(pixel, hit);
}
