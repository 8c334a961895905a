// Passes over a camera's viewport, between Sward's pictures and Bevy's targets.

@group(0) @binding(0) var first: texture_2d<f32>;
@group(0) @binding(1) var second: texture_2d<f32>;

struct Pixel {
    @builtin(position) position: vec4f,
    // The viewport's corner.
    @location(0) @interpolate(flat) corner: vec2u,
}

struct Surface {
    @builtin(frag_depth) depth: f32,
    @location(0) motion: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) corner: u32) -> Pixel {
    return Pixel(vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0), vec2u(corner & 0xffffu, corner >> 16u));
}

@fragment
fn crop(pixel: Pixel) -> @location(0) vec4f {
    return textureLoad(first, vec2u(pixel.position.xy) + pixel.corner, 0);
}

// Sward's motion is in pixels and backwards in time, and Bevy's in viewports and forwards.
@fragment
fn depth_and_motion(pixel: Pixel) -> Surface {
    let at = vec2u(pixel.position.xy) - pixel.corner;
    return Surface(textureLoad(first, at, 0).x, -textureLoad(second, at, 0).xy / vec2f(textureDimensions(second)));
}

@fragment
fn color(pixel: Pixel) -> @location(0) vec4f {
    return textureLoad(first, vec2u(pixel.position.xy) - pixel.corner, 0);
}
