// How much work shading does, and in what groups.
#ifndef SHADING_SHARED
#define SHADING_SHARED

// A group of a shading pass takes this many pixels across and down.
const uint SHADING_TILE_WIDTH = 16u;
const uint SHADING_TILE_HEIGHT = 8u;

// Radiance is held below this: well inside a half float's range, with room for sums.
const float BRIGHTEST = 2000.0;

struct ShadingFrame {
    uint contact_shadow_steps;
    uint canopy_facings;  // stand-in leaves in the far field
    uint has_engine_shadow;
};

layout(binding = BIND_SHADING_FRAME) uniform ShadingFrameBlock { ShadingFrame shading_frame; };

#endif
