// The surface of rock, a model or its impostor.
#ifndef SHADING_MESH_HIT
#define SHADING_MESH_HIT

#include "meshes/impostor_surface.glsl"
#include "meshes/surface.glsl"
#include "shading/hit.glsl"

void rebuild_mesh(inout Hit hit, ivec2 pixel) {
    vec3 position = hit.surface.position;
    if (hit.kind == KIND_IMPOSTOR) hit.surface = impostor_surface(hit.id, pixel, position, direction_to_viewer(position), hit.footing);
    else hit.surface = mesh_surface(hit.id, pixel, position, hit.cover, hit.lifted_species, hit.footing);
    find_bearings(hit, hit.surface.gloss);
    // A grassy ledge is lit as ground is, far field and all.
    if (hit.footing.lift_m > 0.0) hit.kind = KIND_TERRAIN;
    hit.ground_normal = hit.footing.lift_m > 0.0 ? hit.footing.normal : craggy_normal(hit.surface.position.xz);
}

#endif
