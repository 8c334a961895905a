// The finished picture, whose size is its own: `frame.size_px` is that of the visibility buffer.
#ifndef POST_SHARED
#define POST_SHARED

#include "shared/frame.glsl"

// Each step of the bloom goes down this many mips, to a quarter of the width.
const uint BLOOM_STRIDE = 2u;
const uint BLOOM_STEPS = 3u;

// The radius of the widest circle of confusion, in the texels that depth of field is gathered in.
const int MAX_DEFOCUS_TEXELS = 15;
// Motion blur's tiles, from the top of the picture to its bottom.
const uint STREAK_TILE_ROWS = 30u;

struct Defocus {
    float far_radius_px;  // of the circle of confusion at infinity
    float focus_depth;    // as the depth buffer has it
    float max_radius_px;
    int texel_px;  // pixels to the side of one of the gather's texels
};

struct PostFrame {
    mat4 white_balance;  // its upper 3 x 3, on linear sRGB
    Defocus defocus;
    uvec2 size_px;
    uvec2 whole_px;  // of the picture that it may be a tile of
    float bloom;
    float gain;  // what the camera opens up by under trees
    float meter_key;  // the luminance under which a zone of the picture opens up
    float local_stops;  // and the most that it does
    float shutter_steps;  // how long the shutter is open, over the time that motion vectors span
    uint streak_tile_px;
};

layout(binding = BIND_POST_FRAME) uniform PostFrameBlock { PostFrame post_frame; };

bool is_outside_output(ivec2 pixel) { return any(greaterThanEqual(uvec2(pixel), post_frame.size_px)); }

// The frame's pixels to one of the picture's, which is under 1 if that is upscaled.
vec2 frame_scale() { return vec2(frame.size_px) / vec2(post_frame.size_px); }

// Where the middle of one of the picture's pixels lies in the frame.
vec2 frame_point(ivec2 pixel) { return (vec2(pixel) + 0.5) * frame_scale(); }

#endif
