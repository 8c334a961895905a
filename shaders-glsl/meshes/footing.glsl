// What shading needs to know of a point that stands on or among meshes.
#ifndef MESHES_FOOTING
#define MESHES_FOOTING

#include "grass/canopy.glsl"
#include "meshes/shared.glsl"

// Without meshes in the scene, all that shades them is compiled out.
layout(constant_id = 0) const bool HAS_MESHES = false;

// How a point stands among the meshes.
struct Footing {
    vec3 normal;       // lifts it clear of its own shadow
    float softness_m;  // the depth over which a shadow closes behind what casts it
    float lift_m;      // the height above the ground of the ledge or mesh that its grass stands on
    // A point that knows the share of the sun which its own model lets through looks for other shadows from
    // this far towards the sun.
    float own_depth_m;
    float own_sunlight;
};

Footing plain_footing(vec3 normal, float softness_m) { return Footing(normal, softness_m, 0.0, 0.0, 1.0); }

// The grass of one species on a ledge or a mesh.
Canopy lifted_canopy(uint kind, float share, Canopy below, float distance_m) {
    float stature = mix(EDGE_STATURE, 1.0, share);
    Canopy canopy = bare_canopy(below.point, stature, below.tint);
    canopy.is_lifted = true;
    canopy.plants.site = below.plants.site;
    if (grass_frame.kind != KIND_TERRAIN) add_species(canopy, kind, share, distance_m / frame.focal_px, distance_m);
    canopy.top_m *= stature / max(canopy.leaf_area, 1e-4);
    canopy.leaf_area *= stature;
    return canopy;
}

#endif
