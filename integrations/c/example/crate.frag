#version 460

layout(location = 0) in vec3 radiance;
layout(location = 0) out vec4 color;

void main() { color = vec4(radiance, 1.0); }
