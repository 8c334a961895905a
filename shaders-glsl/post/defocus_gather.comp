#version 460
// Scatter as gather: each texel takes light from every other whose circle of confusion covers it
// (after Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014). No
// texel is skipped, so there is no noise, and a glint becomes an even disc.
//
// What is nearer than the texel is laid over it by its coverage. What is farther shows only through
// the texel's own blur, and so never spreads over something sharp.

#include "post/defocus.glsl"
#include "shared/group.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_DEFOCUS_SHRUNK) uniform sampler2D shrunk;
layout(binding = BIND_DEFOCUS_TILES) uniform sampler2D tiles;
layout(binding = BIND_DEFOCUS_BLURRED, rgba16f) writeonly uniform image2D blurred;
layout(binding = BIND_DEFOCUS_FOREGROUND, rgba16f) writeonly uniform image2D foregrounds;

// The share of a disc's light that lands on a texel `apart` from its centre. Its rim is a texel wide.
float disc(float radius, float apart) {
    radius = max(abs(radius), 0.5);
    return saturate(radius + 0.5 - apart) / (PI * (radius * radius + 1.0 / 12.0));
}

// The widest circle in front of the focus that may reach a texel.
float foreground_reach(ivec2 texel) {
    const int SIDE = int(GROUP_SIDE);
    const int TILES = (MAX_DEFOCUS_TEXELS + SIDE - 1) / SIDE;
    float reach = 0.0;
    for (int y = -TILES; y <= TILES; y++) {
        for (int x = -TILES; x <= TILES; x++) {
            ivec2 tile = clamp(texel / SIDE + ivec2(x, y), ivec2(0), textureSize(tiles, 0) - 1);
            float radius = texelFetch(tiles, tile, 0).x;
            if (distance(clamp(texel, tile * SIDE, tile * SIDE + SIDE - 1), texel) < radius + 0.5) reach = max(reach, radius);
        }
    }
    return reach;
}

// Layers that overlap can cover no more than all.
vec4 at_most_opaque(vec4 layer) { return layer / max(layer.a, 1.0); }

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = imageSize(blurred) - 1;
    if (any(greaterThan(texel, last))) return;
    vec4 own = texelFetch(shrunk, texel, 0);
    // Circles that differ by less than this many texels are taken to lie on one surface.
    float one_surface = 0.5 + 0.1 * abs(own.a);

    vec4 nearer = vec4(0.0);
    vec4 rest = vec4(0.0);
    vec4 foreground = vec4(0.0);
    float reach = max(max(abs(own.a), foreground_reach(texel)), 0.5) + 0.5;
    int rows = int(ceil(reach)) - 1;
    for (int y = -rows; y <= rows; y++) {
        int columns = int(ceil(sqrt(reach * reach - float(y * y)))) - 1;
        for (int x = -columns; x <= columns; x++) {
            vec4 tap = texelFetch(shrunk, clamp(texel + ivec2(x, y), ivec2(0), last), 0);
            vec4 color = vec4(tap.rgb, 1.0);
            float apart = length(vec2(x, y));
            float spread = disc(tap.a, apart);
            float is_nearer = ramp(one_surface, 2.0 * one_surface, own.a - tap.a);
            nearer += color * (spread * is_nearer);
            rest += color * ((tap.a > own.a ? disc(own.a, apart) : spread) * (1.0 - is_nearer));
            foreground += color * (spread * saturate(-tap.a - 1.0));
        }
    }
    nearer = at_most_opaque(nearer);
    // Weighted, so that filtering takes nothing from a sharp texel while a blurred one is beside it.
    const float SHARP_WEIGHT = 0.002;
    float weight = max(blurred_share(own.a), SHARP_WEIGHT);
    imageStore(blurred, texel, vec4(nearer.rgb + (1.0 - nearer.a) * rest.rgb / rest.a, 1.0) * weight);
    imageStore(foregrounds, texel, at_most_opaque(foreground));
}
