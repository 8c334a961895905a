// What a pixel shows, and the ground and grass round it.
#ifndef SHADING_HIT
#define SHADING_HIT

#include "grass/char.glsl"
#include "meshes/footing.glsl"
#include "plants/shared.glsl"
#include "terrain/material.glsl"

struct Hit {
    uint id;
    uint kind;
    vec3 to_eye;
    float distance_m;
    float footprint_m;  // the width of a pixel there
    Lod lod;            // these three are of the ground below
    vec3 ground_normal;
    Canopy canopy;
    Surface surface;
    Footing footing;
    float past_engine;  // the share of the sun that an embedding engine's objects leave
    bool is_head;      // a flower or a seed head, for which the far field never stands in
    OrganBuild organ;  // of a plant
};

bool is_mesh(uint kind) { return kind == KIND_MESH || kind == KIND_IMPOSTOR; }

// Whether the far field may cover it.
bool is_in_canopy(Hit hit) { return (hit.kind <= KIND_CARD || hit.kind == KIND_PLANT) && !hit.is_head; }

// All but the surface itself, which stays a plain one on the ground. `depth` must be above 0, which
// is the sky's.
Hit locate_hit(ivec2 pixel, uint id, float depth) {
    vec3 position = pixel_position(pixel, depth);
    Hit hit;
    hit.id = id;
    hit.kind = id_kind(id);
    hit.distance_m = distance(position, frame.eye);
    hit.to_eye = normalize(to_viewer(position));
    hit.footprint_m = (is_orthographic() ? frame.orthographic_m : hit.distance_m) / frame.focal_px;
    hit.lod = map_lod(position.xz);
    hit.ground_normal = with_crags(ground_normal(position.xz, hit.lod), position.xz, hit.lod);
    hit.canopy = canopy_at(position.xz, hit.lod, ground_footprint_m(hit.footprint_m, hit.ground_normal, hit.to_eye), distance(position, frame.lod_eye));
    hit.footing = plain_footing(vec3(0.0), 0.0);
    hit.past_engine = 1.0;
    hit.is_head = false;
    hit.organ = OrganBuild(FORM_LEAF, UP, 0.0, 0.5, 1.0, 1.0, position);
    hit.surface = plain_surface(position, hit.ground_normal, 0.0);
    return hit;
}

// What is rooted on rock or a mesh stands in that surface's grass, not in the ground's.
void lift_hit(inout Hit hit, uint kind, vec3 root, vec3 normal) {
    const float LEAST_LIFT_M = 0.05;  // less may be only the rounding of a root on the ground
    const float COVER = 0.8;          // the record does not say how grassy the surface is, so: mostly
    float lift_m = root.y - ground_height(root.xz);
    if (lift_m < LEAST_LIFT_M) return;
    hit.footing.lift_m = lift_m;
    hit.ground_normal = normal;
    hit.canopy = lifted_canopy(kind, COVER, hit.canopy, hit.distance_m);
}

#endif
