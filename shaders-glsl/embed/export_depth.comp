#version 460
// Hands depth back in the engine's convention. Its own surfaces keep their values bit for bit.

#include "embed/engine.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_ENGINE_DEPTH) uniform sampler2D engine_depths;
layout(binding = BIND_VISIBILITY) uniform usampler2D visibility;
layout(binding = BIND_DEPTH) uniform sampler2D depths;
layout(binding = BIND_EXPORTED_DEPTH, r32f) writeonly uniform image2D exported;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    bool is_theirs = engine.has_depth != 0u && texelFetch(visibility, pixel, 0).x == ENGINE_ID;
    float depth = is_theirs ? texelFetch(engine_depths, pixel, 0).x
                            : engine_from_depth(depth_with_water(pixel, texelFetch(depths, pixel, 0).x));
    imageStore(exported, pixel, vec4(depth));
}
