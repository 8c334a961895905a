#version 460
// Shades the ground, and the bodies on it.

#include "shading/ground_hit.glsl"
#include "shading/pixels.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_GROUND, pixel)) return;
    Hit hit = locate_hit(pixel);
    rebuild_ground(hit);
    shade(pixel, hit);
}
