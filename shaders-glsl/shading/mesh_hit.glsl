// The surface of rock, a model or its impostor.
#ifndef SHADING_MESH_HIT
#define SHADING_MESH_HIT

#include "meshes/impostor_surface.glsl"
#include "meshes/surface.glsl"
#include "shading/hit.glsl"

void rebuild_mesh(inout Hit hit, ivec2 pixel) {
    if (hit.kind == KIND_IMPOSTOR) {
        hit.surface = impostor_surface(hit.id, pixel, hit.surface.position, hit.to_eye, hit.footing);
        return;
    }
    hit.surface = mesh_surface(hit.id, pixel, hit.surface.position, hit.to_eye, hit.footprint_m, hit.lod, hit.canopy.tint,
                               hit.ground_normal, hit.cover, hit.lifted_species, hit.footing);
    // A grassy ledge is lit as ground is, far field and all.
    if (hit.footing.lift_m > 0.0) hit.kind = KIND_TERRAIN;
}

#endif
