#version 460
// Blends the particles of a pixel's tile from front to back, over what has been shaded.

#include "lib/bins.glsl"
#include "lib/math.glsl"
#include "lib/noise_texture.glsl"
#include "lib/view.glsl"
#include "particles/shared.glsl"
#include "visibility/buffer.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_PARTICLES) readonly buffer Particles { Particle particles[]; };
layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;
layout(binding = BIND_MOTION, rg16f) uniform image2D motions;
layout(binding = BIND_OUTLINES, rgba8_snorm) writeonly uniform image2D outlines;

// The noise climbs a flame at this many of its lengths a second.
const float FLAME_RISE_HZ = 1.5;

// Each of these returns radiance that is weighted by its cover, and that cover. `at` runs from -1 to 1.

// A flame is a wedge that rising noise bends, and eats into tongues towards its top.
vec4 flame(Particle particle, vec2 at) {
    const vec2 REPEATS = vec2(0.13, 0.36);  // across half its width, and along it
    float up = (0.5 + 0.5 * at.y) / particle.stature;
    if (up > 1.0) return vec4(0.0);
    vec2 uv = vec2(at.x, up - FLAME_RISE_HZ * particle.age_s) * REPEATS + particle.seed * vec2(37.0, 11.0);
    float footprint = REPEATS.x / particle.half_width_px;
    float aside = at.x + 3.5 * up * (filtered_noise(0.7 * uv + vec2(0.0, 0.05 * particle.age_s), footprint).r - 0.5);
    float tongues = filtered_noise(uv * vec2(1.3, 1.0) + vec2(0.06 * aside, 0.0), footprint).g - 0.5;
    float fuel = (1.0 - square(aside)) * particle.opacity - 1.05 * up + (1.2 + 3.2 * up) * tongues;
    float hot = saturate(1.15 * fuel) * fade_out(0.7, 1.0, dot(at, at) * 0.9 + 0.1);
    // Soot glows red at the edge and yellow in the core.
    return vec4(particle.color * (sqrt(hot) * vec3(0.3 + 0.7 * hot, 0.035 + 0.36 * hot * hot, 0.002 + 0.06 * square(hot * hot))), 0.6 * sqrt(hot));
}

// A ball of billows that roll as it ages. The side that they turn to the sun is the brighter.
vec4 smoke(Particle particle, vec2 at, vec2 sunward) {
    const float REPEATS = 0.11, ROLL_HZ = 0.012;
    vec2 uv = at * REPEATS + particle.seed * vec2(37.0, 11.0) + vec2(0.0, ROLL_HZ * particle.age_s);
    float footprint = REPEATS / particle.half_width_px;
    vec3 noise = filtered_noise(uv, footprint).rgb - 0.5;
    float ball = 1.0 - dot(at, at);
    float cover = particle.opacity * ball * ball * smoothstep(-0.1, 1.0, 0.45 + 2.6 * noise.g + 2.0 * noise.b);
    float lit = saturate(0.6 + 0.45 * dot(at, sunward) + 1.5 * noise.r + 1.2 * noise.b);
    return vec4(particle.color + particle.position * (2.0 * lit), 1.0) * cover;
}

void main() {
    // What is left to see through, below which the rest are skipped.
    const float OPAQUE = 0.01;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    uvec2 list = picture_list(0u, pixel, PARTICLE_BIN_PX);
    if (list.x == list.y || texelFetch(visibility, pixel, 0).x == ENGINE_ID) return;
    float scene_m = frame.near_m / max(texelFetch(depths, pixel, 0).x, 1e-9);
    vec2 sample_px = vec2(pixel) + 0.5 + frame.jitter_px;
    vec2 sunward = vec2(dot(frame.sun, frame.ray_right), -dot(frame.sun, frame.ray_down)) * frame.focal_px;

    vec3 radiance = vec3(0.0);
    float clear = 1.0;
    // The motion of the one that shows most, and how much that is.
    vec3 strongest = vec3(0.0);
    for (uint place = list.x; place < list.y && clear > OPAQUE; place++) {
        uint index = bins[place];
        vec2 offset_px = sample_px - particles[index].center_px, axis_px = particles[index].axis_px;
        vec2 at = vec2(dot(offset_px, perpendicular(direction_of(axis_px))) / particles[index].half_width_px, dot(offset_px, axis_px) / dot(axis_px, axis_px));
        if (dot(at, at) > 1.0) continue;
        Particle particle = particles[index];
        // It has depth of its own, and so fades into what it meets.
        float in_front = ramp(-particle.radius_m, particle.radius_m, scene_m - particle.depth_m);
        if (in_front * particle.opacity == 0.0) continue;
        vec4 layer;
        if (particle.kind == PARTICLE_SMOKE) {
            layer = smoke(particle, at, sunward);
        } else if (particle.kind == PARTICLE_FLAME) {
            layer = flame(particle, at);
            particle.motion_px -= axis_px * (2.0 * FLAME_RISE_HZ * particle.stature * particle_frame.step_s);
        } else {
            float cover = particle.opacity * saturate((1.0 - length(at)) * max(particle.half_width_px, 2.0));
            layer = particle.kind == PARTICLE_SPARK ? vec4(particle.color, 0.5) * cover : vec4(particle.color + particle.position, 1.0) * cover;
        }
        layer *= in_front * clear;
        radiance += layer.rgb;
        clear -= layer.a;
        float shown = luminance(layer.rgb) + layer.a;
        if (shown > strongest.z) strongest = vec3(particle.motion_px, shown);
    }
    if (strongest.z == 0.0) return;
    vec4 behind = imageLoad(radiances, pixel);
    imageStore(radiances, pixel, vec4(radiance + clear * behind.rgb, behind.a));
    // Thin smoke is too soft to ghost, and leaves the pixel to the sharp grass behind it.
    const float TAKES_OVER = 0.4;
    if (strongest.z > TAKES_OVER * clear) {
        imageStore(motions, pixel, vec4(strongest.xy, 0.0, 0.0));
        imageStore(outlines, pixel, vec4(0.0));
    }
}
