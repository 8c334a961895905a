// What the shadow maps and grids say of a hit. None of it depends on the canopy, so it is read before that is found.
#ifndef SHADING_SHADOWS
#define SHADING_SHADOWS

#include "interaction/bodies.glsl"
#include "meshes/shadow.glsl"
#include "plants/shadow.glsl"
#include "plants/skylight.glsl"
#include "shading/hit.glsl"
#include "sky/clouds.glsl"

struct Shadows {
    float sun;          // the share of it that clouds, bodies, meshes and an engine's objects leave
    float sky;          // and that meshes do
    float open;         // and that the woods round about do
    vec2 among_plants;  // as `plant_sunlight`
    vec2 overhead;      // as `plants_overhead`
};

// A texel is wider than most leaves, so a shadow map gives the share of them that are lit. Each is lit or
// not, as it would be, where that share passes its own threshold.
float organ_sunlight(OrganBuild organ, float share) {
    // The edge's half width on a broad leaf, and the share of that sharpness that a thin one has.
    const float SHARPEST_EDGE = 0.155, THIN_SHARPNESS = 0.308;
    // The power of the share, under a level sun and one overhead, that makes up for the map's bias.
    const vec2 POWERS = vec2(1.81, 0.591);
    float edge = mix(0.5, SHARPEST_EDGE, mix(THIN_SHARPNESS * organ.whole, 1.0, organ.relief));
    return ramp(-edge, edge, pow(share + 1e-9, within(POWERS, square(frame.sun.y))) - mix(edge, 1.0 - edge, organ.threshold));
}

Shadows shadows_on(Hit hit) {
    const float NORMAL_OFFSET_M = 0.02;  // lifts a body's surface clear of its own shadow
    vec3 position = hit.surface.position;
    Shadows shadows = Shadows(hit.past_engine * cloud_shadow(position) * body_shadow(position + hit.surface.normal * NORMAL_OFFSET_M), 1.0, 1.0,
                              vec2(1.0, 0.0), vec2(0.0));
    if (HAS_MESHES) {
        float lifted_m = hit.footing.lift_m + hit.surface.height_m;
        shadows.open = woods_skylight(position, is_mesh(hit) ? hit.surface.normal : UP, lifted_m);
        shadows.sun *= mesh_sunlight(hit.surface, hit.footing, dot(frame.sun, hit.ground_normal), hot_spot(hit.to_eye), shadows.open);
        shadows.sky = min(shadows.open, mesh_skylight(position, lifted_m));
    }
    if (!HAS_PLANTS || is_aloft(hit)) return shadows;
    shadows.among_plants = plant_sunlight(position, hit.surface.normal);
    if (hit.is_plant) shadows.among_plants.x = organ_sunlight(hit.organ, shadows.among_plants.x);
    vec3 upright = hit.is_plant ? hit.organ.upright : vec3(position.x, hit.surface.height_m, position.z);
    shadows.overhead = plants_overhead(upright, distance(position, frame.lod_eye));
    return shadows;
}

#endif
