// The surface of a blade or a card.
#ifndef SHADING_GRASS_HIT
#define SHADING_GRASS_HIT

#include "grass/blade_surface.glsl"
#include "shading/hit.glsl"

void rebuild_grass(inout Hit hit) {
    hit.is_blade = true;
    if (hit.kind == KIND_CARD) {
        hit.surface = card_surface(hit.id, hit.surface.position, hit.to_eye, hit.canopy.tint);
        return;
    }
    hit.surface = blade_surface(hit.id, hit.surface.position, hit.to_eye, hit.footprint_m, hit.canopy.tint, hit.is_head);
    if (HAS_MESHES) {
        Blade blade = load_blade(id_index(hit.id));
        if (blade.flown_m == vec3(0.0)) lift_hit(hit, blade.species, blade.root, blade.ground_normal);
    }
}

#endif
