// What a pixel shows, and the ground and grass round it.
#ifndef SHADING_HIT
#define SHADING_HIT

#include "grass/char.glsl"
#include "meshes/footing.glsl"
#include "plants/shared.glsl"
#include "shading/seen_light.glsl"
#include "terrain/material.glsl"

struct Hit {
    uint id;
    uint kind;
    // These two follow from the kind. As constants, they let a kernel drop the code of other kinds.
    bool is_plant;
    bool is_blade;  // or a card
    vec3 to_eye;
    float distance_m;
    float footprint_m;  // the width of a pixel there
    Lod lod;            // these three are of the ground below
    vec3 ground_normal;
    Canopy canopy;
    float cover;          // multiplies the grass there, or is that of the ledge or mesh that it stands on
    uint lifted_species;  // of the second
    vec2 prominence;      // as `site_prominence`
    Surface surface;
    Footing footing;
    float past_engine;  // the share of the sun that an embedding engine's objects leave
    bool is_head;      // a flower or a seed head, for which the far field never stands in
    OrganBuild organ;  // of a plant
};

bool is_mesh(uint kind) { return kind == KIND_MESH || kind == KIND_IMPOSTOR; }
bool is_mesh(Hit hit) { return !hit.is_plant && !hit.is_blade && is_mesh(hit.kind); }
bool is_ground(Hit hit) { return !hit.is_plant && !hit.is_blade && hit.kind == KIND_TERRAIN; }

// Whether the far field may cover it.
bool is_in_canopy(Hit hit) { return (hit.is_plant || hit.is_blade || is_ground(hit)) && !hit.is_head; }

// The surface stays a plain one on the ground, and the canopy bare but for its tint. `depth` must be above 0,
// which is the sky's.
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
    hit.canopy = bare_canopy(position.xz, 1.0, ground_tint(position.xz, hit.lod).rgb);
    hit.cover = 1.0;
    hit.prominence = vec2(1.0);
    hit.lifted_species = 0u;
    hit.is_plant = hit.is_blade = false;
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
    hit.cover = COVER;
    hit.lifted_species = kind;
}

// The grass's glow fades out between these heights, as multiples of its own.
const vec2 BOUNCE_REACH = vec2(1.0, 2.5);

// Whether it is part of a tree or a cliff, so high that the grass does nothing to its light.
bool is_aloft(Hit hit) { return is_mesh(hit) && hit.surface.height_m > BOUNCE_REACH.y * grass_frame.tallest_canopy_m; }

// This follows the rebuilding of the surface, since each of the two takes most of a lane's registers.
void find_canopy(inout Hit hit) {
    if (is_aloft(hit)) return;
    vec3 position = hit.surface.position;
    float from_lod_eye_m = distance(position, frame.lod_eye);
    float footprint_m = ground_footprint_m(hit.footprint_m, hit.ground_normal, hit.to_eye);
    hit.canopy = canopy_at(position.xz, hit.lod, footprint_m, dot(hit.to_eye, hit.ground_normal), from_lod_eye_m);
    if (hit.is_plant || hit.is_blade) char_leaf(hit.surface, hit.canopy);
    if (hit.footing.lift_m > 0.0) {
        hit.canopy = lifted_canopy(hit.lifted_species, hit.cover, hit.canopy, from_lod_eye_m);
    } else if (is_ground(hit)) {
        scale_canopy(hit.canopy, hit.cover);
        char_ground(hit.surface, hit.canopy, hit.footprint_m);
    }
    if (hit.is_plant || is_plant_species(hit.canopy.dominant)) hit.prominence = site_prominence(hit.canopy, hit.to_eye, footprint_m);
}

#endif
