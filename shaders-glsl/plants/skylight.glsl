// How deep a point lies among plants.
#ifndef PLANTS_SKYLIGHT
#define PLANTS_SKYLIGHT

#include "grass/leaf_profile.glsl"
#include "plants/leaf_grid.glsl"

layout(binding = BIND_PLANT_SKYLIGHT) uniform sampler2DArray plant_skylight;

float root_of_skylight(uint cascade, vec2 point, float layer) {
    vec2 uv = leaf_grid_point(cascade, point) / float(plant_frame.grid_side);
    return within(textureLod(plant_skylight, vec3(uv, float(cascade * LEAF_GRID_LAYERS) + floor(layer)), 0.0).xy, fract(layer));
}

// The even layer of leaves that would hide as much sky from a point (x), and how far that is known (y). `upright` is
// its X, its height above its root, and its Z.
vec2 plants_overhead(vec3 upright, float distance_m) {
    const float DARKEST = 0.5 / 255.0;
    float level = cascade_at(distance_m);
    if (plant_frame.grid_side == 0u || level >= float(PLANT_CASCADES)) return vec2(0.0);
    uint cascade = uint(level);
    float layer = layer_at(upright.y);
    float next = ramp(1.0 - LEAF_GRID_BLEND, 1.0, fract(level));
    bool is_last = cascade == PLANT_CASCADES - 1u;
    float root = root_of_skylight(cascade, upright.xz, layer);
    if (next > 0.0 && !is_last) root = mix(root, root_of_skylight(cascade + 1u, upright.xz, layer), next);
    return vec2(-2.0 * log(max(root, DARKEST)) / DIFFUSE_EXTINCTION, is_last ? 1.0 - next : 1.0);
}

#endif
