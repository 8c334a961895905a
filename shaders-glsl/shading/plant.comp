#version 460
// Shades plants.

#include "shading/lighting.glsl"
#include "shading/pixels.glsl"
#include "shading/plant_hit.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_PLANTS, pixel)) return;
    Hit hit = locate_hit(pixel.at, pixel.id, pixel.depth);
    hit.past_engine = past_engine(pixel.at);
    rebuild_plant(hit);
    store_surface(pixel.at, hit.surface, light_hit(hit));
}
