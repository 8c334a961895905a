// What the passes that serve an embedding engine share.
#ifndef EMBED_ENGINE
#define EMBED_ENGINE

#include "embed/shared.glsl"
#include "lib/view.glsl"
#include "sky/shared.glsl"
#include "visibility/shared.glsl"
#include "water/depth.glsl"

// Every perspective depth is linear in the reciprocal of distance, and so in every other. An orthographic one is
// linear in the distance.
float depth_from_engine(float depth) {
    if (depth == engine.far_depth) return 0.0;
    float linear = (depth - engine.depth_offset) / engine.depth_scale;
    return is_orthographic() ? frame.near_m / max(linear, frame.near_m) : linear;
}

float engine_from_depth(float depth) {
    if (depth == 0.0) return engine.far_depth;
    return saturate((is_orthographic() ? frame.near_m / depth : depth) * engine.depth_scale + engine.depth_offset);
}

#endif
