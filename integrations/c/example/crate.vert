#version 460
// A red crate, of 36 vertices that need no buffer.

layout(push_constant) uniform Pass {
    mat4 clip_from_world;
    vec4 to_sun;
    vec4 sun;
    vec4 sky;
};
layout(location = 0) out vec3 radiance;

void main() {
    vec2 corner = vec2(ivec2(0x16, 0x34) >> gl_VertexIndex % 6 & 1) * 2.0 - 1.0;
    int face = gl_VertexIndex / 6;
    vec3 axis = vec3(equal(ivec3(face % 3), ivec3(0, 1, 2)));
    vec3 normal = face < 3 ? -axis : axis;
    vec3 point = normal + normal.zxy * corner.x + axis.yzx * corner.y;
    gl_Position = clip_from_world * vec4(point * vec3(0.6, 0.9, 0.6) + vec3(0.0, 0.9, 0.0), 1.0);
    radiance = vec3(0.5, 0.02, 0.02) / 3.14159265 * (sun.rgb * max(dot(normal, to_sun.xyz), 0.0) + sky.rgb * (0.5 + 0.5 * normal.y));
}
