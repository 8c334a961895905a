#version 460
// Marches from each point of the ground towards the sun, and keeps the height of the shadow above
// that point. A height, unlike a yes or no, also serves grass tips and trees, and filters well.

#include "terrain/ground.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(binding = BIND_HILL_SHADOWS, rgba16f) writeonly uniform image2DArray hill_shadows;

// Half the penumbra's angle, in radians: the sun's radius, widened for the bright air round it.
const float PENUMBRA = 0.014;
// The march ends this far away, or this far above its start, where it expects no more land.
const float FARTHEST_M = 12000.0;
const float HIGHEST_M = 3000.0;

// The height in the finest level that holds the point and is no finer than `finest`.
float coarse_height(vec2 point, int finest) { return level_height(point, max(map_lod(point).level, finest)); }

void main() {
    int level = int(gl_WorkGroupID.z);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    const int HALF = HILL_SHADOW_SIDE / 2;
    ivec2 origin = frame.origin.xz;
    ivec2 center = origin >> (level + 1);
    ivec2 cell = center + ((texel - center + HALF) & (HILL_SHADOW_SIDE - 1)) - HALF;
    vec2 point = vec2((cell << (level + 1)) - origin);
    float spacing_m = level_spacing_m(level + 1);
    // Shading reads a level no farther out than this, even when the eye has moved on a little.
    const float RANGE_MARGIN = 1.15;
    if (length(point) > RANGE_MARGIN * MESH_RANGE * spacing_m) return;
    float height = coarse_height(point, level);

    // Just short of the zenith, in radians, where the tangent has its pole.
    const float MAX_ELEVATION = 1.5;
    // The march starts clear of the point's own texel. Its steps grow with distance, as the levels' cells do.
    const float START_TEXELS = 1.5;
    const float STEP_GROWTH = 1.16;
    // Below `shadow.x` none of the sun shows, and above `shadow.y` all of it does.
    vec2 rise = tan(clamp(asin(frame.sun.y) + vec2(PENUMBRA, -PENUMBRA), -MAX_ELEVATION, MAX_ELEVATION));
    vec2 sunward = direction_of(frame.sun.xz);
    vec2 shadow = vec2(-spacing_m);
    for (float distance_m = START_TEXELS * spacing_m; distance_m < FARTHEST_M; distance_m *= STEP_GROWTH) {
        if (distance_m * rise.y > HIGHEST_M) break;
        shadow = max(shadow, coarse_height(point + sunward * distance_m, level) - height - distance_m * rise);
    }

    // Hollows see less of the sky. Opposite pairs cancel a plain slope.
    const int PAIRS = 6;
    const vec2 RADII_TEXELS = vec2(3.0, 8.0);  // taken in turn, to find both gullies and valleys
    const float HIDDEN_PER_SLOPE = 1.5;        // more makes hollows darker
    float enclosure = 0.0;
    for (int index = 0; index < PAIRS; index++) {
        vec2 offset = unit_at(float(index) * (PI / float(PAIRS))) * (spacing_m * ((index & 1) == 0 ? RADII_TEXELS.x : RADII_TEXELS.y));
        float bowl_m = 0.5 * (coarse_height(point + offset, level) + coarse_height(point - offset, level)) - height;
        enclosure += saturate(bowl_m / length(offset)) / float(PAIRS);
    }
    imageStore(hill_shadows, ivec3(texel, level), vec4(shadow, saturate(1.0 - HIDDEN_PER_SLOPE * enclosure), 0.0));
}
