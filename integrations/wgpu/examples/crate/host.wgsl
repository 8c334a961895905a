// A red crate, of 36 vertices that need no buffer.

struct Pass {
    clip_from_world: mat4x4f,
    to_sun: vec4f,
    sun: vec4f,
    sky: vec4f,
}

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
}

@group(0) @binding(0) var<uniform> constants: Pass;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Vertex {
    let corner = vec2f((vec2u(0x16u, 0x34u) >> vec2u(index % 6u)) & vec2u(1u)) * 2.0 - 1.0;
    let face = index / 6u;
    let normal = vec3f(vec3u(face % 3u) == vec3u(0u, 1u, 2u)) * select(1.0, -1.0, face < 3u);
    let point = normal + normal.yzx * corner.x + normal.zxy * corner.y;
    let world = point * vec3f(0.6, 0.9, 0.6) + vec3f(0.0, 0.9, 0.0);
    return Vertex(constants.clip_from_world * vec4f(world, 1.0), normal);
}

@fragment
fn fragment(in: Vertex) -> @location(0) vec4f {
    let light = constants.sun.rgb * max(dot(in.normal, constants.to_sun.xyz), 0.0) + constants.sky.rgb * (0.5 + 0.5 * in.normal.y);
    return vec4f(vec3f(0.5, 0.02, 0.02) * light / 3.14159265, 1.0);
}
