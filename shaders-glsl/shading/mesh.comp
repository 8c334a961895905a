#version 460
// Shades rock, models and their impostors.

#include "shading/lighting.glsl"
#include "shading/mesh_hit.glsl"
#include "shading/pixels.glsl"

bool is_own(uint id, float depth) { return is_mesh(id_kind(id)); }

void main() {
    Pixel pixel;
    if (!take_pixel(pixel)) return;
    Hit hit = locate_hit(pixel.at, pixel.id, pixel.depth);
    hit.past_engine = past_engine(pixel.at);
    rebuild_mesh(hit, pixel.at);
    store_surface(pixel.at, hit.surface, light_hit(hit));
}
