#version 460
// How much of the sky the meshes hide from each point of the ground, from the overhead map.

#include "meshes/maps.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_SKY_OCCLUSION, r16f) writeonly uniform image2D sky_occlusion;

void main() {
    const int TAPS = 24;
    const float WIDEST_M = 7.0;  // meshes farther off hide no sky
    // Added to each squared distance, so that a tap very near the point does not count a pebble as a wall.
    const float SOFTENING_M2 = 0.05;
    // In sides of the map from its centre: occlusion fades out, so that the map's edge does not show.
    const vec2 EDGE_FADE = vec2(0.35, 0.49);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(sky_occlusion);
    if (any(greaterThanEqual(texel, size))) return;

    MapView map = mesh_frame.maps[VIEW_OVERHEAD];
    vec2 center = (vec2(texel) + 0.5) * float(mesh_frame.map_side) / vec2(size);
    vec2 point = (center - vec2(map.rows[0].w, map.rows[1].w)) * map.texel_m;
    float ground = ground_height(point) + map.rows[2].w;
    float hidden = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        // The spiral is tight at its centre, for the dark at the foot of a stone.
        const float TIGHTNESS = 1.4;  // 0.5 would cover the disc evenly
        float radius_m = WIDEST_M * pow((float(tap) + 1.0) / float(TAPS), TIGHTNESS);
        ivec2 at = ivec2(center + unit_at(float(tap) * GOLDEN_ANGLE) * radius_m / map.texel_m);
        float above_m = max(mesh_maps[map_index(VIEW_OVERHEAD, clamp(at, 0, int(mesh_frame.map_side) - 1))] - ground, 0.0);
        // The squared sine of its elevation is the share of that side's light which a wall hides.
        hidden += square(above_m) / (square(above_m) + square(radius_m) + SOFTENING_M2);
    }
    vec2 aside = abs((vec2(texel) + 0.5) / vec2(size) - 0.5);
    imageStore(sky_occlusion, texel, vec4(hidden / float(TAPS) * fade_out(EDGE_FADE.x, EDGE_FADE.y, max(aside.x, aside.y))));
}
