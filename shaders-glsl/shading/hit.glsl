// What a pixel shows, and the ground and grass round it.
#ifndef SHADING_HIT
#define SHADING_HIT

#include "grass/char.glsl"
#include "lib/registers.glsl"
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

// The surface stays a plain one, and the canopy bare. `depth` must be above 0, which is the sky's.
Hit locate_hit(ivec2 pixel, uint id, float depth) {
    vec3 position = pixel_position(pixel, depth);
    Hit hit;
    hit.id = id;
    hit.kind = id_kind(id);
    hit.canopy = bare_canopy(position.xz, 1.0, vec3(1.0));
    hit.cover = 1.0;
    hit.prominence = vec2(1.0);
    hit.lifted_species = 0u;
    hit.is_plant = hit.is_blade = false;
    hit.footing = plain_footing(vec3(0.0), 0.0);
    hit.past_engine = 1.0;
    hit.is_head = false;
    hit.organ = OrganBuild(FORM_LEAF, UP, 0.0, 0.5, 1.0, 1.0, position);
    hit.surface = plain_surface(position, UP, 0.0);
    return hit;
}

// How it lies to the eye. Each stage of shading works this out again `after` the last, rather than keep it in registers.
void find_bearings(inout Hit hit, float after) {
    vec3 position = hit.surface.position = afresh(hit.surface.position, after);
    hit.canopy.point = position.xz;
    hit.distance_m = distance(frame.eye, position);
    hit.to_eye = direction_to_viewer(position);
    hit.footprint_m = footprint_at(position);
    hit.lod = map_lod(position.xz);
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

float ground_footprint_m(Hit hit) { return ground_footprint_m(hit.footprint_m, hit.ground_normal, hit.to_eye); }

Canopy canopy_below(Hit hit) {
    vec3 position = hit.surface.position;
    return canopy_at(position.xz, hit.lod, ground_footprint_m(hit), dot(hit.to_eye, hit.ground_normal), distance(position, frame.lod_eye));
}

void char_hit(inout Hit hit) {
    Marks marks = marks_at(hit.surface.position.xz);
    if (marks.burnt + marks.heat == 0.0) return;
    Canopy canopy = canopy_below(hit);
    if (hit.is_plant || hit.is_blade) char_leaf(hit.surface, canopy);
    else if (is_ground(hit) && hit.footing.lift_m == 0.0) char_ground(hit.surface, canopy, hit.footprint_m);
}

void find_canopy(inout Hit hit) {
    if (is_aloft(hit)) return;
    hit.canopy = canopy_below(hit);
    if (hit.footing.lift_m > 0.0) hit.canopy = lifted_canopy(hit.lifted_species, hit.cover, hit.canopy, distance(hit.surface.position, frame.lod_eye));
    else if (is_ground(hit)) scale_canopy(hit.canopy, hit.cover);
    if (hit.is_plant || is_plant_species(hit.canopy.dominant)) hit.prominence = site_prominence(hit.canopy, hit.to_eye, ground_footprint_m(hit));
}

#endif
