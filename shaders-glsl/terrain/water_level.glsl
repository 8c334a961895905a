// Where a ray from the eye meets the level of the water, which needs no geometry.
#ifndef TERRAIN_WATER_LEVEL
#define TERRAIN_WATER_LEVEL

#include "shared/frame.glsl"
#include "terrain/shared.glsl"
#include "terrain/spacing.glsl"

// Water ends where the terrain does.
const float FARTHEST_WATER_M = MESH_RANGE * float(1 << (GROUND_LEVELS - 1));

// The distance along a ray to the water, or a huge one.
float distance_to_water(vec3 direction) {
    float drop_m = frame.eye.y - terrain_frame.water_level_m;
    return terrain_frame.draws_water != 0u && drop_m > 0.0 && direction.y < 0.0 ? drop_m / -direction.y : 1e30;
}

#endif
