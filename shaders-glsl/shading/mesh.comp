#version 460
// Shades rock, models and their impostors.

#include "shading/mesh_hit.glsl"
#include "shading/pixels.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_MESHES, pixel)) return;
    Hit hit = locate_hit(pixel);
    rebuild_mesh(hit, place_of(pixel.listed));
    shade(pixel, hit);
}
