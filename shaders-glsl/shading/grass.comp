#version 460
// Shades blades and cards.

#include "shading/grass_hit.glsl"
#include "shading/lighting.glsl"
#include "shading/pixels.glsl"

bool is_own(uint id, float depth) { return id_kind(id) == KIND_BLADE || id_kind(id) == KIND_CARD; }

void main() {
    Pixel pixel;
    if (!take_pixel(pixel)) return;
    Hit hit = locate_hit(pixel.at, pixel.id, pixel.depth);
    hit.past_engine = past_engine(pixel.at);
    rebuild_grass(hit);
    store_surface(pixel.at, hit.surface, light_hit(hit));
}
