#version 460

#include "meshes/impostor.glsl"

layout(location = 0) flat in uint id;
layout(location = 1) flat in Sprite sprite;
layout(location = 0) out uint out_id;
// Depth is reversed, so nothing lies in front of the quad, and the early test still holds.
layout(depth_less) out float gl_FragDepth;

void main() {
    float depth = sprite_sample(sprite, ivec2(gl_FragCoord.xy), 0.0);
    if (depth == 0.0) discard;
    gl_FragDepth = depth;
    out_id = id;
}
