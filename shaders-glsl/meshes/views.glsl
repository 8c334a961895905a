// The views that meshes are drawn in, and the job of drawing one meshlet in one of them.
#ifndef MESHES_VIEWS
#define MESHES_VIEWS

#include "lib/hash.glsl"
#include "lib/math.glsl"
#include "lib/view.glsl"
#include "meshes/shared.glsl"

layout(binding = BIND_MESH_FRAME) uniform MeshFrameBlock { MeshFrame mesh_frame; };

vec3 rotate(vec4 quaternion, vec3 v) { return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v); }
float cross_2d(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

vec3 map_from_local(uint view, vec3 position) { return map_point(mesh_frame.maps[view], position); }

// The maps lie one after another in one buffer.
uint map_index(uint view, ivec2 texel) { return ((view - 1u) * mesh_frame.map_side + texel.y) * mesh_frame.map_side + texel.x; }

// Homogeneous pixel coordinates and depth.
vec4 project(uint view, vec3 position) {
    if (view != VIEW_PICTURE) return vec4(map_from_local(view, position), 1.0);
    return homogeneous_pixel(frame.clip_from_local * vec4(position, 1.0));
}

// How those change along a vector.
vec4 project_direction(uint view, vec3 vector) {
    if (view != VIEW_PICTURE) return vec4(vector * mat3(mesh_frame.maps[view].rows[0].xyz, mesh_frame.maps[view].rows[1].xyz, mesh_frame.maps[view].rows[2].xyz), 0.0);
    return homogeneous_pixel(frame.clip_from_local * vec4(vector, 0.0));
}

// How far a point lies from a map's centre, in sides of the map. A cascade that a coarser one follows ends
// on the side away from the sun too, or it would draw all the woods down a slope in its finest texels.
float off_center(uint view, vec3 position) {
    vec3 at = map_from_local(view, position);
    vec2 aside = abs(at.xy - 0.5 * float(mesh_frame.map_side));
    float behind = view < CASCADES ? (MAP_CENTER_DEPTH_M - at.z) / mesh_frame.maps[view].texel_m : 0.0;
    return max(max(aside.x, aside.y), behind) / float(mesh_frame.map_side);
}

bool is_in_view(uint view, vec4 sphere) {
    if (view == VIEW_PICTURE) return !is_sphere_culled(sphere.xyz, sphere.w);
    return off_center(view, sphere.xyz) < 0.5 + sphere.w / (mesh_frame.maps[view].texel_m * float(mesh_frame.map_side));
}

// A meshlet's own sphere in its instance's place, with room to sway or to sink.
vec4 meshlet_sphere(Instance instance, vec4 own) {
    float room_m = instance.rock_spacing_m > 0.0 ? instance.rock_spacing_m : instance.sphere.w * SWAY_ROOM * instance.sway;
    return vec4(instance.position + rotate(instance.rotation, own.xyz * instance.scale), own.w * instance.scale + room_m);
}

// The largest error that goes unseen on a sphere. A map's is blurred, and can bear more.
float tolerance_m(uint view, vec4 sphere) {
    const float ERROR_TEXELS = 1.6;
    if (view != VIEW_PICTURE) return mesh_frame.maps[view].texel_m * ERROR_TEXELS;
    // Distance is measured this share of the radius in front of the centre, for the model's near side.
    const float NEAR_SIDE = 0.5;
    return max(distance(sphere.xyz, frame.lod_eye) - NEAR_SIDE * sphere.w, 0.0) * mesh_frame.error_px / frame.focal_px;
}

// A sphere whose diameter is within the tolerance is too small to draw.
bool shows_in(uint view, vec4 sphere) {
    return (mesh_frame.drawn_views >> view & 1u) != 0u && sphere.w > 0.5 * tolerance_m(view, sphere) && is_in_view(view, sphere);
}

// The map that clips blades has only rigid models.
bool is_for(uint view, Instance instance) { return view != VIEW_SOLIDS || instance.sway + instance.rock_spacing_m == 0.0; }

struct Job {
    uint instance;
    uint view;
    uint meshlet;
    // Where two levels of detail cross-fade, each takes the pixels whose dither lies in its range.
    vec2 dither_range;
};

uvec2 pack_job(Job job) {
    uint range = packUnorm4x8(vec4(job.dither_range, 0.0, 0.0));
    return uvec2(job.instance | job.view << 21 | range << 24, job.meshlet | range >> 8 << 24);
}

Job unpack_job(uvec2 words) {
    return Job(words.x & 0x1fffffu, words.x >> 21 & 7u, words.y & 0xffffffu, vec2(words >> 24) / 255.0);
}

// The pattern moves, so that the temporal filter makes a blend of it and not a screen.
bool is_dithered_out(vec2 range, uvec2 pixel) {
    float value = dither(pixel + frame.corner_px, frame.sample_index);
    return value < range.x || value >= range.y;
}

#endif
