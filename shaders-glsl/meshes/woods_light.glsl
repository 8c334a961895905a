// The light in and under the woods, taken as a medium: it thickens from the tree tops down.
#ifndef MESHES_WOODS_LIGHT
#define MESHES_WOODS_LIGHT

#include "meshes/woods.glsl"

// The share of the ground under trees (x), and how far below their tops a height lies, from 0 to 1 (y).
vec2 depth_in_woods(vec2 point, float height_m) {
    // Crowns reach past their trunks, so a coarser level than the one that places them serves.
    Weights weights = tree_weights(point, FINEST_TREE_LEVEL + 1);
    float cover = tree_cover(weights);
    if (cover == 0.0) return vec2(0.0);
    float top_m = 0.0;
    for (uint kind = 0u; kind < mesh_frame.woods.kind_count; kind++) top_m += weight_of(weights, kind) * mesh_frame.woods.kinds[kind].copies.mean_height_m;
    return vec2(cover, saturate(1.0 - height_m * cover / top_m));
}

// The share of the sky that the trees round a point leave it.
float woods_skylight(vec3 position, vec3 normal, float height_m) {
    // At a wood's edge, what faces out sees the sky from this far off.
    const float OUTLOOK_M = 7.0;
    // From the tops to the floor of a closed wood, which keeps a fifth of the light.
    const float OPTICAL_DEPTH = 1.6;
    if (mesh_frame.woods.kind_count == 0u) return 1.0;
    vec2 woods = depth_in_woods(position.xz + normal.xz * OUTLOOK_M, height_m);
    return exp(-OPTICAL_DEPTH * woods.x * woods.y);
}

// The light that leaves pass on to where this share of the sky is `open`, over that share, for each unit
// of sun and sky on the tree tops. It makes the shade of a wood green, where the sky alone would leave it blue.
vec3 woods_glow(float open) {
    const vec3 ON_THE_FLOOR = vec3(0.055, 0.065, 0.016);
    return ON_THE_FLOOR * ((1.0 - open) / open);
}

// The share of the sun that they leave it, where no shadow map says. `sun_rise` is the sine of the sun's
// elevation over the ground.
float woods_sunlight(vec3 position, float height_m, float sun_rise) {
    const int STEPS = 3;
    // Of a closed wood, from this share of its height below the tops. Above that, crowns narrow to points.
    const float EXTINCTION_PER_M = 0.09, CROWN_SHARE = 0.45;
    const float LEAST_RISE = 0.08;  // keeps the march short under a level sun
    float rise = max(sun_rise, LEAST_RISE);
    float step_m = max(mesh_frame.woods.top_m - height_m, 0.0) / (rise * float(STEPS));
    float depth = 0.0;
    for (int index = 0; index < STEPS; index++) {
        float along_m = (float(index) + 0.5) * step_m;
        vec2 woods = depth_in_woods(position.xz + frame.sun.xz * along_m, height_m + rise * along_m);
        depth += woods.x * saturate(woods.y / CROWN_SHARE);
    }
    return exp(-EXTINCTION_PER_M * step_m * depth);
}

#endif
