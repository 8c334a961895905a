// How a canopy's leaves are spread in height and in angle.
#ifndef GRASS_LEAF_PROFILE
#define GRASS_LEAF_PROFILE

#include "lib/math.glsl"

// Leaves are densest at the ground, since blades taper and few reach the top. 1 would spread them evenly.
const float LEAF_PROFILE_POWER = 1.6;

// The share of a canopy's leaves that lie above a height.
float leaves_above(float height_m, float top_m) { return pow(saturate(1.0 - height_m / max(top_m, 0.01)), LEAF_PROFILE_POWER); }

// The height, as a share of the top's, above which lies `share` of the leaves.
float height_below(float share) { return 1.0 - pow(share, 1.0 / LEAF_PROFILE_POWER); }

// Optical depth for each unit of leaf area, for light from all over the sky.
const float DIFFUSE_EXTINCTION = 0.8;

// Optical depth for each unit of leaf area, for a ray whose cosine to the ground's normal is
// `rise`. Blades are nearer upright than level, so they hide less from above than from the side.
float leaf_extinction(float rise) {
    // The share of their area that leaves show to a level ray, and how much less to one from overhead.
    // Leaves that face every way alike would show 0.5 to both.
    const float SIDE_PROJECTION = 0.58, OVERHEAD_LOSS = 0.2;
    // Keeps the path of a level ray finite. More lets a low sun in deeper.
    const float GRAZING_RISE = 0.09;
    rise = max(rise, 0.0);
    return (SIDE_PROJECTION - OVERHEAD_LOSS * rise * rise) / (rise + GRAZING_RISE);
}

#endif
