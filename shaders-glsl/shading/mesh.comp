#version 460
// Shades rock, models and their impostors.

#include "shading/lighting.glsl"
#include "shading/mesh_hit.glsl"
#include "shading/pixels.glsl"

void main() {
    Pixel pixel;
    if (!take_pixel(LIST_MESHES, pixel)) return;
    Hit hit = locate_hit(pixel.at, pixel.id, pixel.depth);
    hit.past_engine = past_engine(pixel.at);
    rebuild_mesh(hit, pixel.at);
    store_surface(pixel.at, hit.surface, light_hit(hit));
}
