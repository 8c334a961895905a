#version 460
// Lets the engine's surfaces hide things from the compute rasteriser and the depth pyramid.

#include "embed/engine.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_ENGINE_DEPTH) uniform sampler2D engine_depths;
layout(binding = BIND_RASTERED) writeonly buffer Rastered { uvec2 rastered[]; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    float depth = depth_from_engine(texelFetch(engine_depths, pixel, 0).x);
    if (depth > 0.0) rastered[pixel.y * frame.size_px.x + pixel.x].y = floatBitsToUint(depth);
}
