// The surface of the ground, or of a body on it.
#ifndef SHADING_GROUND_HIT
#define SHADING_GROUND_HIT

#include "grass/wet.glsl"
#include "interaction/bodies.glsl"
#include "shading/hit.glsl"
#include "terrain/crags.glsl"

void rebuild_ground(inout Hit hit) {
    vec3 position = hit.surface.position;
    if (hit.kind == KIND_BODY) {
        hit.ground_normal = craggy_normal(position.xz);
        hit.surface = body_surface(id_index(hit.id), position, position.y - ground_height(position.xz));
    } else {
        hit.surface.normal = hit.ground_normal = craggy_normal(position.xz);
        hit.cover = apply_ground_material(hit.surface, materials_at(position.xz, map_lod(position.xz)));
    }
    find_bearings(hit, hit.surface.gloss);
    if (hit.kind == KIND_BODY) return;
    hit.surface.albedo *= ground_tint(hit.surface.position.xz, hit.lod).rgb;
    apply_film(hit.surface);
}

#endif
