#version 460
// Shades plants.

#include "shading/pixels.glsl"
#include "shading/plant_hit.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_PLANTS, pixel)) return;
    Hit hit = locate_hit(pixel);
    rebuild_plant(hit);
    shade(pixel, hit);
}
