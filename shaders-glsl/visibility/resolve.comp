#version 460
// Merges the two rasterisers' results and the bodies into one id and one depth for each pixel, and
// clears both rasterisers' ids for the next frame, which here costs less than a clear does.

#include "interaction/bodies.glsl"
#include "lib/math.glsl"
#include "lib/view.glsl"
#include "visibility/pyramid.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(constant_id = 0) const bool IS_GROUND_RASTERED = false;

layout(binding = BIND_DRAWN_IDS, r32ui) uniform uimage2D drawn_ids;
layout(binding = BIND_DRAWN_DEPTH) uniform sampler2D drawn_depth;
layout(binding = BIND_DRAWN_TILES) writeonly buffer DrawnTiles { uint drawn_tiles[]; };
layout(binding = BIND_RASTERED) buffer Rastered { uvec2 rastered[]; };
layout(binding = BIND_VISIBILITY, r32ui) writeonly uniform uimage2D visibility;
layout(binding = BIND_DEPTH, r32f) writeonly uniform image2D depths;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    uint id = imageLoad(drawn_ids, pixel).x;
    if (id != 0u) imageStore(drawn_ids, pixel, uvec4(0u));
    float depth = texelFetch(drawn_depth, pixel, 0).x;
    if (IS_GROUND_RASTERED && depth > 0.0) drawn_tiles[pyramid_index(uvec2(pixel) / COARSE_TILE_PX, true)] = 1u;

    uint index = uint(pixel.y) * frame.size_px.x + uint(pixel.x);
    uvec2 thin = rastered[index];
    if (thin.y != 0u) rastered[index] = uvec2(0u);
    // A depth with no id is the ground's, or else was there only to hide things.
    if ((thin.x != 0u || IS_GROUND_RASTERED) && uintBitsToFloat(thin.y) > depth) {
        id = thin.x;
        depth = uintBitsToFloat(thin.y);
    }

    if (is_orthographic() && depth > 0.0) depth = frame.near_m / max((1.0 - depth) * ORTHOGRAPHIC_RANGE_M, frame.near_m);

    if (interaction_frame.body_count > 0u) {
        vec3 ray = sight_step(pixel);
        float near_m = frame.near_m * length(ray);
        float distance_m = near_m / max(depth, 1e-20);
        uint body;
        if (find_body(pixel, sight_start(pixel), normalize(ray), near_m, distance_m, body)) {
            id = make_id(KIND_BODY, body, 0u);
            depth = near_m / distance_m;
        }
    }
    imageStore(visibility, pixel, uvec4(id));
    imageStore(depths, pixel, vec4(depth));
}
