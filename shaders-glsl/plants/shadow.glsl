// The shadows that plants cast on each other and on the ground.
#ifndef PLANTS_SHADOW
#define PLANTS_SHADOW

#include "plants/cascades.glsl"

layout(binding = BIND_PLANT_MAPS) readonly buffer PlantMaps { float plant_maps[]; };

// The share of the sun that reaches a point (x), and how far that is known (y). It is percentage-closer
// filtering under a quadratic B-spline of 3 x 3 texels. Neighbouring cascades hold the same organs, so
// the change from one to the next is lost in the grass.
vec2 plant_sunlight(vec3 position, vec3 normal) {
    // A point is lifted off its own leaf by this many texels, and a shadow closes over this many.
    const float LIFT_TEXELS = 0.65;
    const float CLOSING_TEXELS = 1.7;
    // The last cascade fades out over this share of its span.
    const float FADE = 0.5;
    float level = cascade_at(distance(position, frame.lod_eye));
    if (plant_frame.map_side == 0u || level >= float(PLANT_CASCADES)) return vec2(1.0, 0.0);
    uint cascade = uint(level);
    float texel_m = plant_frame.cascades[cascade].texel_m;
    float lift_m = LIFT_TEXELS * texel_m;
    vec3 at = map_point(plant_frame.cascades[cascade], position + frame.sun * lift_m + normal * (dot(normal, frame.sun) < 0.0 ? -lift_m : lift_m));
    ivec2 center = ivec2(at.xy);
    if (any(greaterThanEqual(uvec2(center - 1), uvec2(plant_frame.map_side - 2u)))) return vec2(1.0, 0.0);

    vec2 f = fract(at.xy);
    vec2 weights[3] = {0.5 * (1.0 - f) * (1.0 - f), 0.5 + f - f * f, 0.5 * f * f};
    float light = 0.0;
    for (int y = 0; y < 3; y++) {
        uint row = (cascade * plant_frame.map_side + uint(center.y + y - 1)) * plant_frame.map_side + uint(center.x - 1);
        vec3 lit = clamp(1.0 - (vec3(plant_maps[row], plant_maps[row + 1u], plant_maps[row + 2u]) - at.z) / (CLOSING_TEXELS * texel_m), 0.0, 1.0);
        light += weights[y].y * dot(lit, vec3(weights[0].x, weights[1].x, weights[2].x));
    }
    return vec2(light, fade_out(float(PLANT_CASCADES) - FADE, float(PLANT_CASCADES), level));
}

#endif
