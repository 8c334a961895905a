// How the frame joins that of an engine which embeds the renderer.
#ifndef EMBED_SHARED
#define EMBED_SHARED

#include "shared/frame.glsl"

const uint MAX_ENGINE_CASCADES = 4u;

struct Engine {
    MapView cascades[MAX_ENGINE_CASCADES];  // to its clip space
    int cascade_count;
    uint has_depth;
    uint has_color;
    // Its depth is the scale times ours, or in an orthographic view times the view depth, plus the offset.
    float depth_scale;
    float depth_offset;
    float far_depth;  // where nothing was drawn
};

layout(binding = BIND_ENGINE) uniform EngineBlock { Engine engine; };

#endif
