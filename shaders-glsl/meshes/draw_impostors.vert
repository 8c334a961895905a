#version 460
// Impostors through the hardware, where the compute rasteriser is not used: an instance is a group of
// them, and each is a quad over its bounding box, at the depth of its front.

#include "meshes/impostor.glsl"

layout(binding = BIND_MESH_WORK) readonly buffer MeshWorkBlock { MeshWork work; };

layout(location = 0) flat out uint id;
layout(location = 1) flat out Sprite sprite;

void main() {
    const vec2 CORNERS[6] = {vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)};
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    uint index = gl_InstanceIndex * IMPOSTOR_GROUP + gl_VertexIndex / 6;
    if (index >= min(work.queues[QUEUE_IMPOSTORS].w, mesh_frame.impostor_capacities.x)) return;
    Impostor impostor = impostors[index];
    Sprite own = sprite_of(VIEW_PICTURE, impostor, billboard_in(VIEW_PICTURE, impostor));
    if (own.reach_px.x < 0.0) return;
    vec2 corner_px = own.center_px + CORNERS[gl_VertexIndex % 6] * own.reach_px;
    float front = sprite_depth(own, vec3(-sign(vec2(own.zw[0].y, own.zw[1].y)), 1.0));
    gl_Position = vec4(2.0 * corner_px / vec2(frame.size_px) - 1.0, front, 1.0);
    id = impostor_id(index);
    sprite = own;
}
