// What water mirrors. Its colours are those of the last frame's picture.
#ifndef WATER_REFLECTION
#define WATER_REFLECTION

#include "shading/brdf.glsl"
#include "sky/clouds.glsl"
#include "sky/panorama.glsl"
#include "terrain/hill_shadow.glsl"
#include "visibility/buffer.glsl"

layout(binding = BIND_HISTORY) uniform sampler2D history;

// What a ray sees of the ground, whether or not that is in the picture, or else the sky.
vec3 mirrored_land(vec3 position, vec3 direction, float jitter) {
    // Steps grow with distance, as the ground's cells do. Jitter moves the start by one step.
    const vec2 MARCH_M = vec2(2.0, 12000.0);
    const float STEP_GROWTH = 1.3;
    const float JITTER_M = 0.6;
    // Past the picture's edge, its last pixels fade into a guess: plain land, under the sky and some sun.
    const vec2 EDGE_NDC = vec2(1.0, 1.3);
    const float GUESSED_SUN = 0.1;
    vec3 sky = mirrored_sky(direction);
    // A distant stream lies on ground too coarse to have its bed, and the ray starts clear of that.
    const float LIFT_CELLS = 0.2;
    position.y += LIFT_CELLS * max(level_spacing_m(map_lod(position.xz).level) - level_spacing_m(0), 0.0) * direction.y;
    position.y = max(position.y, level_height(position.xz, map_lod(position.xz).level));
    float before_m = 0.0;
    float clearance_m = 0.0;
    for (float distance_m = MARCH_M.x + JITTER_M * jitter; distance_m < MARCH_M.y; distance_m *= STEP_GROWTH) {
        vec3 point = position + direction * distance_m;
        float gap_m = point.y - level_height(point.xz, map_lod(point.xz).level);
        if (gap_m < 0.0) {
            point = position + direction * mix(before_m, distance_m, saturate(clearance_m / (clearance_m - gap_m)));
            point.y = level_height(point.xz, map_lod(point.xz).level);
            vec4 clip = frame.previous_clip_from_local * vec4(point, 1.0);
            vec2 ndc = clip.xy / max(clip.w, 1e-3);
            float seen = frame.history == HISTORY_NONE ? 0.0 : fade_out(EDGE_NDC.x, EDGE_NDC.y, max(abs(ndc.x), abs(ndc.y)));
            vec3 guess = with_haze(LAND_ALBEDO * (light.from_above + GUESSED_SUN * light.sun), direction, distance_m);
            return seen > 0.0 ? mix(guess, textureLod(history, ndc * 0.5 + 0.5, 0.0).rgb, seen) : guess;
        }
        before_m = distance_m;
        clearance_m = gap_m;
    }
    return sky;
}

// What a ray sees of all that is in the picture, trees and rock too, and how sure that is (a). It is
// marched through the depth buffer in even steps across the screen, along which depth is linear
// (McGuire and Mara 2014).
vec4 mirrored_picture(vec3 position, vec3 direction, float jitter) {
    const int STEPS = 28;
    const int HALVINGS = 4;
    // A surface is taken to be this thick, as a share of its distance. The ray passes behind nearer ones.
    const float THICKNESS = 0.2;
    const vec2 EDGE_NDC = vec2(0.92, 1.0);
    // The drawn ground may be too high by this share of its distance.
    const float BED_ERROR = 1e-3;
    vec4 vanishing = frame.clip_from_local * vec4(direction, 0.0);
    if (frame.history == HISTORY_NONE || vanishing.w < 1e-2) return vec4(0.0);
    vec3 start = screen_from_local(position);
    vec3 path = screen_from_clip(vanishing) - start;
    // It ends at the picture's edge.
    vec2 room_px = mix(start.xy, vec2(frame.size_px) - start.xy, greaterThan(path.xy, vec2(0.0)));
    vec2 shares = room_px / max(abs(path.xy), 1e-3);
    vec3 stride = path * (min(1.0, min(shares.x, shares.y)) / float(STEPS));
    ivec2 last = ivec2(frame.size_px) - 1;
    for (int index = 0; index < STEPS; index++) {
        vec3 at = start + stride * (float(index) + 0.1 + 0.9 * jitter);
        float depth = texelFetch(depths, clamp(ivec2(at.xy), ivec2(0), last), 0).x;
        if (depth <= max(at.z, 0.0) || depth > (at.z - stride.z) * (1.0 + THICKNESS)) continue;
        for (int halving = 1; halving <= HALVINGS; halving++) {
            vec3 before = at - ldexp(stride, ivec3(-halving));
            float other = texelFetch(depths, clamp(ivec2(before.xy), ivec2(0), last), 0).x;
            if (other > max(before.z, 0.0) && other <= (before.z - stride.z) * (1.0 + THICKNESS)) {
                at = before;
                depth = other;
            }
        }
        vec3 found = pixel_position(clamp(ivec2(at.xy), ivec2(0), last), depth);
        // The depth buffer has the bed too, which no ray from the surface can see.
        if (found.y < position.y + BED_ERROR * distance(found, frame.eye)) continue;
        vec4 clip = frame.previous_clip_from_local * vec4(found, 1.0);
        vec2 ndc = clip.xy / max(clip.w, 1e-3);
        return vec4(textureLod(history, ndc * 0.5 + 0.5, 0.0).rgb, fade_out(EDGE_NDC.x, EDGE_NDC.y, max(abs(ndc.x), abs(ndc.y))));
    }
    return vec4(0.0);
}

vec3 reflection(vec3 position, vec3 direction, float jitter) {
    vec4 seen = mirrored_picture(position, direction, jitter);
    return seen.a < 1.0 ? mix(mirrored_land(position, direction, jitter), seen.rgb, seen.a) : seen.rgb;
}

#endif
