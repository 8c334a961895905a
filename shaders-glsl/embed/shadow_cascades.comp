#version 460
// Looks each pixel up in the engine's shadow cascades, and leaves the answer where shading looks for it.

#include "embed/shared.glsl"
#include "lib/math.glsl"
#include "lib/view.glsl"
#include "visibility/buffer.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_ENGINE_SHADOW) uniform sampler2DArray cascades;
layout(binding = BIND_RADIANCE, rgba16f) writeonly uniform image2D radiances;

// Percentage-closer filtering under a quadratic B-spline of 3 x 3 texels.
float cascade_light(int cascade, vec3 position) {
    // There is no normal to lift a point along, so it is moved towards the sun, far enough that the
    // engine's own ground does not shade it.
    const float BIAS_M = 0.02, BIAS_TEXELS = 1.5, LEAST_RISE = 0.15;
    ivec2 size = textureSize(cascades, 0).xy;
    mat3x4 rows = mat3x4(engine.cascades[cascade].rows[0], engine.cascades[cascade].rows[1], engine.cascades[cascade].rows[2]);
    float texel_m = 2.0 / (length(rows[0].xyz) * float(size.x));
    vec3 at = vec4(position + frame.sun * (BIAS_M + BIAS_TEXELS * texel_m / max(frame.sun.y, LEAST_RISE)), 1.0) * rows;
    float sunward = sign(dot(rows[2].xyz, frame.sun));
    vec2 texel = (0.5 + 0.5 * at.xy) * vec2(size);
    vec2 f = fract(texel);
    vec2 weights[3] = {0.5 * (1.0 - f) * (1.0 - f), 0.5 + f - f * f, 0.5 * f * f};
    float lit = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            float caster = texelFetch(cascades, ivec3(clamp(ivec2(texel) + ivec2(x, y) - 1, ivec2(0), size - 1), cascade), 0).x;
            lit += weights[x].x * weights[y].y * step(sunward * caster, sunward * saturate(at.z));
        }
    }
    return lit;
}

void main() {
    // Each fades into the next towards its edge, in halves of its side.
    const vec2 EDGE_FADE = vec2(0.9, 0.99);
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    float depth = texelFetch(depths, pixel, 0).x;
    float lit = 0.0, undecided = 1.0;
    for (int cascade = 0; depth > 0.0 && undecided > 0.0 && cascade < engine.cascade_count; cascade++) {
        vec3 position = pixel_position(pixel, depth);
        vec3 at = map_point(engine.cascades[cascade], position);
        float share = at.z == saturate(at.z) ? undecided * fade_out(EDGE_FADE.x, EDGE_FADE.y, max(abs(at.x), abs(at.y))) : 0.0;
        if (share > 0.0) lit += share * cascade_light(cascade, position);
        undecided -= share;
    }
    imageStore(radiances, pixel, vec4(lit + undecided));
}
