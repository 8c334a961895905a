// Filters a frame's jittered samples into a pixel.
#ifndef POST_PIXEL_FILTER
#define POST_PIXEL_FILTER

#include "lib/math.glsl"
#include "post/shared.glsl"
#include "shared/frame.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(constant_id = 0) const bool IS_UPSCALING = false;

layout(binding = BIND_RADIANCE) uniform sampler2D radiances;
// Its alpha counts the frames in it.
layout(binding = BIND_RESOLVED, rgba16f) writeonly uniform image2D resolved;

// The standard deviation of the filter.
const float FILTER_PX = 0.36;
// The most frames that history may hold while anything in the scene moves.
const float RESTING_FRAMES = 24.0;

// A group reads its samples once, into a tile.
const int TILE_SIDE = int(GROUP_SIDE) + 3;
shared vec3 tile_colors[TILE_SIDE * TILE_SIDE];

ivec2 nearest_sample(ivec2 pixel) { return IS_UPSCALING ? ivec2(floor(frame_point(pixel) - frame.jitter_px)) : pixel; }

ivec2 tile_corner() { return nearest_sample(ivec2(gl_WorkGroupID.xy * GROUP_SIDE)) - 1; }

// False for a place that no pixel reads.
bool find_texel(int place, out ivec2 texel) {
    ivec2 at = tile_corner() + ivec2(place % TILE_SIDE, place / TILE_SIDE);
    texel = clamp(at, ivec2(0), ivec2(frame.size_px) - 1);
    return all(lessThanEqual(at, nearest_sample(ivec2((gl_WorkGroupID.xy + 1u) * GROUP_SIDE) - 1) + 1));
}

// The nine samples round a pixel. The nearest is the fifth.
struct Around {
    int place;       // of the nearest, in the tile
    vec2 offset_px;  // from the pixel's middle to the nearest, in the frame's pixels
};

Around samples_around(ivec2 pixel) {
    ivec2 nearest = nearest_sample(pixel), in_tile = min(nearest - tile_corner(), TILE_SIDE - 2);
    return Around(in_tile.y * TILE_SIDE + in_tile.x, frame.jitter_px + (IS_UPSCALING ? vec2(nearest) + 0.5 - frame_point(pixel) : vec2(0.0)));
}

ivec2 neighbour(int index) { return ivec2(index % 3 - 1, index / 3 - 1); }
int place_of(Around around, ivec2 at) { return around.place + at.y * TILE_SIDE + at.x; }
int place_of(Around around, int index) { return place_of(around, neighbour(index)); }

// A Gaussian along one axis, at the three samples round one at `offset_px`. Its mean over all offsets is its `width`.
vec3 filter_weights(float offset_px, float width) {
    vec3 sigmas = (offset_px + vec3(-1.0, 0.0, 1.0)) / (width * FILTER_PX);
    return exp(-0.5 * sigmas * sigmas) / (sqrt(TAU) * FILTER_PX);
}

mat3 filter_weights(vec2 offset_px, float width) { return outerProduct(filter_weights(offset_px.x, width), filter_weights(offset_px.y, width)); }

// W is their weight, which is more in a frame whose sample lies near the middle. An upscaled pixel is often missed
// altogether, so until its history has some `frames` it takes from a wider filter too.
vec4 filtered_samples(Around around, float frames) {
    const float WIDER = 1.1, WIDER_WEIGHT = 0.5;
    float scale = IS_UPSCALING ? frame_scale().y : 1.0, wider = WIDER_WEIGHT * (1.0 - square(scale)) / (1.0 + frames);
    mat3 weights = filter_weights(around.offset_px, scale);
    if (IS_UPSCALING) weights += wider * filter_weights(around.offset_px, WIDER);
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 9; index++) sum += vec4(tile_colors[place_of(around, index)], 1.0) * weights[index / 3][index % 3];
    return vec4(sum.rgb / sum.a, sum.a);
}

// Rounds to the nearest half float first, or history would darken a little with each store.
void store_resolved(ivec2 pixel, vec3 radiance, float frames) {
    const uint LOST_BITS = 13u;
    vec3 rounded = uintBitsToFloat((floatBitsToUint(radiance) + (1u << LOST_BITS - 1u)) >> LOST_BITS << LOST_BITS);
    imageStore(resolved, pixel, vec4(rounded, frames));
}

#endif
