// The finished picture, whose size is its own: `frame.size_px` is that of the visibility buffer.
#ifndef POST_SHARED
#define POST_SHARED

// Each step of the bloom goes down this many mips, to a quarter of the width.
const uint BLOOM_STRIDE = 2u;
const uint BLOOM_STEPS = 3u;

struct PostFrame {
    mat4 white_balance;  // its upper 3 x 3, on linear sRGB
    uvec2 size_px;
    float bloom;
};

layout(binding = BIND_POST_FRAME) uniform PostFrameBlock { PostFrame post_frame; };

bool is_outside_output(ivec2 pixel) { return any(greaterThanEqual(uvec2(pixel), post_frame.size_px)); }

#endif
