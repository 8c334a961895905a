#version 460
// Adds a frame to a still, which is the plain average of its samples. The sum is kept in 32 bits:
// a half float would lose the small steps of a long one, and many GPUs round its stores down.

#include "post/pixel_filter.glsl"

// The first still frame goes on from the history of the frames before it.
layout(constant_id = 1) const bool IS_FIRST = false;

layout(binding = BIND_HISTORY) uniform sampler2D history;
layout(binding = BIND_ACCUMULATED, rgba32f) uniform image2D accumulated;

void main() {
    // Past this many, a 32-bit float loses the steps too, and older frames fade instead.
    const float MAX_FRAMES = 65536.0;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    for (int place = int(gl_LocalInvocationIndex); place < TILE_SIDE * TILE_SIDE; place += int(GROUP_SIDE * GROUP_SIDE)) {
        ivec2 texel;
        if (find_texel(place, texel)) tile_colors[place] = texelFetch(radiances, texel, 0).rgb;
    }
    barrier();
    if (is_outside_output(pixel)) return;
    vec4 past = IS_FIRST ? texelFetch(history, pixel, 0) : imageLoad(accumulated, pixel);
    vec4 current = filtered_samples(samples_around(pixel), past.a);
    float frames = min(past.a + current.w, MAX_FRAMES);
    vec3 mean = mix(past.rgb, current.rgb, current.w / frames);
    imageStore(accumulated, pixel, vec4(mean, frames));
    store_resolved(pixel, mean, min(frames, RESTING_FRAMES));
}
