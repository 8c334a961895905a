// The surface of a blade or a card.
#ifndef SHADING_GRASS_HIT
#define SHADING_GRASS_HIT

#include "grass/blade_surface.glsl"
#include "shading/hit.glsl"

void rebuild_grass(inout Hit hit) {
    hit.is_blade = true;
    if (hit.kind == KIND_CARD) hit.surface = card_surface(hit.id, hit.surface.position);
    else hit.surface = blade_surface(hit.id, hit.surface.position, hit.is_head);
    find_bearings(hit, hit.surface.gloss);
    hit.ground_normal = craggy_normal(hit.surface.position.xz);
    if (HAS_MESHES && hit.kind != KIND_CARD) {
        Blade blade = load_blade(id_index(hit.id));
        if (blade.flown_m == vec3(0.0)) lift_hit(hit, blade.species, blade.root, blade.ground_normal);
    }
}

#endif
