// A surface of any kind, for the passes that are not split by kind.
#ifndef SHADING_ANY_HIT
#define SHADING_ANY_HIT

#include "shading/grass_hit.glsl"
#include "shading/ground_hit.glsl"
#include "shading/mesh_hit.glsl"
#include "shading/plant_hit.glsl"
#include "visibility/buffer.glsl"

Hit find_hit(ivec2 pixel, float depth) {
    Hit hit = locate_hit(pixel, texelFetch(visibility, pixel, 0).x, depth);
    if (hit.kind == KIND_BLADE || hit.kind == KIND_CARD) rebuild_grass(hit);
    else if (HAS_PLANTS && hit.kind == KIND_PLANT) rebuild_plant(hit);
    else if (HAS_MESHES && is_mesh(hit.kind)) rebuild_mesh(hit, pixel);
    else rebuild_ground(hit);
    char_hit(hit);
    find_canopy(hit);
    return hit;
}

#endif
