// How much work shading does, and in what groups.
#ifndef SHADING_SHARED
#define SHADING_SHARED

// Pixels are sorted by kind in tiles of this side.
const uint SORT_TILE_PX = 32u;

const uint LIST_PLANTS = 0u;
const uint LIST_GRASS = 1u;
const uint LIST_MESHES = 2u;
const uint LIST_GROUND = 3u;
const uint PIXEL_LISTS = 4u;

// A VkDispatchIndirectCommand, and the pixels that it is for.
struct PixelList {
    uint groups[3];
    uint count;
};

// Radiance is held below this: well inside a half float's range, with room for sums.
const float BRIGHTEST = 2000.0;

struct ShadingFrame {
    uint contact_shadow_steps;
    uint canopy_facings;  // stand-in leaves in the far field
    uint has_engine_shadow;
};

layout(binding = BIND_SHADING_FRAME) uniform ShadingFrameBlock { ShadingFrame shading_frame; };

#endif
