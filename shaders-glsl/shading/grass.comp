#version 460
// Shades blades and cards.

#include "shading/grass_hit.glsl"
#include "shading/lighting.glsl"
#include "shading/pixels.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_GRASS, pixel)) return;
    Hit hit = locate_hit(pixel.at, pixel.id, pixel.depth);
    hit.past_engine = past_engine(pixel.at);
    rebuild_grass(hit);
    store_surface(pixel.at, hit.surface, light_hit(hit));
}
