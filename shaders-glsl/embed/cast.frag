#version 460
// Draws our shadows into the engine's map of the same sun. A texel is a ray of sunlight: meshes are looked
// up along it in our own cascades, and the canopy is marched to.

#include "grass/canopy.glsl"
#include "meshes/footing.glsl"
#include "meshes/maps.glsl"

layout(location = 0) in vec2 clip;
layout(push_constant) uniform Target { mat3x4 local_from_clip; };
layout(constant_id = 4) const bool HAS_CANOPY = false;

const float MISSED_M = -1e30;

// These return the distance towards the sun from `start`.
float to_meshes(vec3 start) {
    for (uint view = 1u; view <= CASCADES; view++) {
        vec3 at = map_from_local(view, start);
        if (any(greaterThanEqual(uvec2(ivec2(floor(at.xy))), uvec2(mesh_frame.map_side)))) continue;
        float stored = mesh_maps[map_index(view, ivec2(at.xy))];
        // What a finer cascade holds was not there, and is only this one's broader outline of it.
        if (stored > 0.0 && (view == 1u || off_center(view - 1u, start + frame.sun * (stored - at.z)) >= 0.5)) return stored - at.z;
    }
    return MISSED_M;
}

float to_canopy(vec3 start) {
    const int STEPS = 20;
    // The march starts this far above the eye's ground, and is safe on slopes up to this.
    const float HEADROOM_M = 100.0, SLOPE = 0.4;
    if (frame.sun.y < 0.02) return MISSED_M;
    float distance_m = (frame.lod_eye.y - frame.eye_height_m + HEADROOM_M - start.y) / frame.sun.y;
    for (int step = 0; step < STEPS; step++) {
        vec3 position = start + frame.sun * distance_m;
        distance_m -= (position.y - ground_height(position.xz)) / (frame.sun.y + SLOPE);
    }
    // Light gets to a depth that each texel draws, so that the engine's filter sees the right share of it.
    vec2 point = (start + frame.sun * distance_m).xz;
    Canopy canopy = canopy_at(point, map_lod(point), 0.25, 1.0, 0.0);
    float share = -log(1.0 - dither(uvec2(gl_FragCoord.xy), 0u)) / (canopy.leaf_area * leaf_extinction(frame.sun.y) + 1e-6);
    return share < 1.0 ? distance_m + canopy.top_m * height_below(share) / frame.sun.y : MISSED_M;
}

void main() {
    vec3 start = vec4(clip, 0.0, 1.0) * local_from_clip;
    float distance_m = max(HAS_MESHES ? to_meshes(start) : MISSED_M, HAS_CANOPY ? to_canopy(start) : MISSED_M);
    if (distance_m == MISSED_M) discard;
    // What lies before the map's near plane still casts.
    gl_FragDepth = saturate(distance_m / dot(vec4(0.0, 0.0, 1.0, 0.0) * local_from_clip, frame.sun));
}
