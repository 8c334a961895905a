#version 460
// Shrinks a picture to a quarter of its width, through a tent filter.

#include "post/shared.glsl"
#include "shared/frame.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

// The target is the whole picture's, and a source that is a tile of it fills only its own part.
layout(constant_id = 0) const bool READS_TILE = false;

layout(binding = BIND_BLOOM_SOURCE) uniform sampler2D source;
layout(binding = BIND_BLOOM_TARGET, rgba16f) writeonly uniform image2D target;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(target);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 scale = 1.0 / vec2(size), offset = vec2(0.0);
    if (READS_TILE) {
        const float REACH_PX = 6.0;
        vec2 whole = vec2(post_frame.whole_px), tile = vec2(post_frame.size_px), center_px = (vec2(pixel) + 0.5) * scale * whole;
        vec2 low = max(center_px - REACH_PX, 0.0) - frame.corner_px, high = min(center_px + REACH_PX, whole) - frame.corner_px;
        if (any(lessThan(low, vec2(0.0))) || any(greaterThan(high, tile))) return;
        scale *= whole / tile;
        offset = vec2(frame.corner_px) / tile;
    }
    // Each bilinear tap is the mean of four texels. The 4 x 4 taps lie half a target pixel apart, and
    // their weights sum to 4.
    vec3 sum = vec3(0.0);
    for (float y = -0.75; y < 1.0; y += 0.5) {
        for (float x = -0.75; x < 1.0; x += 0.5) {
            sum += textureLod(source, (vec2(pixel) + 0.5 + vec2(x, y)) * scale - offset, 0.0).rgb * ((1.0 - abs(x)) * (1.0 - abs(y)));
        }
    }
    imageStore(target, pixel, vec4(0.25 * sum, 1.0));
}
