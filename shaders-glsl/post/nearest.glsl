// The surface that an anti-aliased pixel is blurred as.
#ifndef POST_NEAREST
#define POST_NEAREST

#include "post/shared.glsl"
#include "visibility/buffer.glsl"

struct Nearest {
    ivec2 pixel;  // in the frame
    float depth;
};

// The nearest sample of a pixel's own and the four beside it. A pixel on an edge holds some of the
// nearer surface's colour wherever its own sample fell, and must not smear that over what is behind.
Nearest nearest_around(ivec2 pixel) {
    const ivec2 CROSS[5] = {ivec2(0, 0), ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1)};
    pixel = ivec2(frame_point(pixel));
    Nearest nearest = Nearest(pixel, -1.0);
    for (int index = 0; index < 5; index++) {
        ivec2 at = clamp(pixel + CROSS[index], ivec2(0), ivec2(frame.size_px) - 1);
        float depth = texelFetch(depths, at, 0).x;
        if (depth > nearest.depth) nearest = Nearest(at, depth);
    }
    return nearest;
}

#endif
