#version 460
// Gives the engine its pixels: those where its own surface is the nearest, and the empty ones if
// the sky is left out. Its depth joins ours, so that contact shadows see its surfaces too.

#include "embed/engine.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_ENGINE_DEPTH) uniform sampler2D engine_depths;
layout(binding = BIND_VISIBILITY, r32ui) writeonly uniform uimage2D visibility;
layout(binding = BIND_DEPTH, r32f) uniform image2D depths;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    float ours = depth_with_water(pixel, imageLoad(depths, pixel).x);
    float theirs = engine.has_depth != 0u ? depth_from_engine(texelFetch(engine_depths, pixel, 0).x) : 0.0;
    if (theirs > ours || (ours == 0.0 && sky_frame.is_drawn == 0u)) {
        imageStore(visibility, pixel, uvec4(ENGINE_ID));
        imageStore(depths, pixel, vec4(max(theirs, 0.0)));
    }
}
