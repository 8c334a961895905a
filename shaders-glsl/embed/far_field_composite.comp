#version 460
// Shades the engine's pixels. Grass does two things to a surface that stands in it: it dims it, and
// where blades are too thin to draw it hides it behind the far field. Both fit one premultiplied
// colour, so that the engine's ground need not know of the grass.

#include "embed/engine.glsl"
#include "embed/under_grass.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_ENGINE_DEPTH) uniform texture2D engine_depths;
layout(binding = BIND_ENGINE_COLOR) uniform texture2D engine_colors;
layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;
layout(binding = BIND_MOTION, rg16f) writeonly uniform image2D motions;
layout(binding = BIND_OUTLINES, rgba8_snorm) writeonly uniform image2D outlines;

// Along the engine's surface, to whichever neighbour is the more likely to lie on it too.
vec3 engine_tangent(ivec2 pixel, float depth, ivec2 stride) {
    ivec2 last = ivec2(frame.size_px) - 1;
    float after = depth_from_engine(texelFetch(engine_depths, min(pixel + stride, last), 0).x) - depth;
    float before = depth - depth_from_engine(texelFetch(engine_depths, max(pixel - stride, 0), 0).x);
    // Depth is linear across a plane. The limit keeps the neighbour short of infinity.
    const float MAX_DROP = 0.5;  // as a share of the reversed depth: twice as far away
    float change = max(abs(after) < abs(before) ? after : before, -MAX_DROP * depth);
    return pixel_position(pixel + stride, depth + change) - pixel_position(pixel, depth);
}

vec3 engine_normal(ivec2 pixel, float depth) {
    return direction_of(cross(engine_tangent(pixel, depth, ivec2(0, 1)), engine_tangent(pixel, depth, ivec2(1, 0))));
}

// The share of its light that a matt surface keeps under the leaves.
float kept_light(Hit hit, LightVisibility reaching, vec3 normal) {
    float sun = luminance(light.sun) * saturate(dot(frame.sun, normal)) / PI;
    float sky = luminance(ambient_light(normal));
    float bounce = luminance(bounce_on(reaching.bounce, normal));
    return saturate((sun * reaching.sun + sky * reaching.sky + bounce)
                  / (sun * reaching.sun_outside + sky * reaching.sky_outside + 1e-9));
}

vec3 engine_color(ivec2 pixel) { return engine.has_color != 0u ? texelFetch(engine_colors, pixel, 0).rgb : vec3(0.0); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel) || texelFetch(visibility, pixel, 0).x != ENGINE_ID) return;
    float depth = texelFetch(depths, pixel, 0).x;

    vec3 in_front = vec3(0.0);
    float kept = 1.0;
    if (depth > 0.0) {
        float presence, footing;
        Hit hit = engine_hit(pixel, depth, presence, footing);
        if (shading_frame.has_engine_shadow != 0u) hit.past_engine = imageLoad(radiances, pixel).x;
        if (presence > 0.0) {
            // In stages, as `light_hit` is.
            StowedCanopy canopy = stow(hit);
            find_bearings(hit, presence);
            Shadows shadows = shadows_on(hit);
            find_bearings(hit, shadows.sun);
            LightVisibility reaching = light_above(hit, shadows);
            float share = footing * far_field_share(hit, view_depth(hit.canopy, hit.ground_normal, hit.to_eye));
            uvec3 stowed_above = stow(reaching);
            kept = 0.0;
            if (share < 1.0) {
                unstow(stowed_above, reaching);
                unstow(canopy, hit);
                light_among_leaves(reaching, hit, shadows);
                kept = mix(1.0, kept_light(hit, reaching, engine_normal(pixel, depth)), presence) * (1.0 - share);
            }
            find_bearings(hit, kept);
            unstow(canopy, hit);
            unstow(stowed_above, reaching);
            if (share > 0.0) in_front = share * far_field(hit, foliage_at(hit), reaching);
        }
        if (sky_frame.is_drawn != 0u) {
            // The air in front of what is kept is the engine's to add, unless its colour is here.
            vec3 behind = engine_color(pixel);
            in_front = with_haze(in_front, -hit.to_eye, hit.distance_m) - kept * with_haze(vec3(0.0), -hit.to_eye, hit.distance_m);
            if (engine.has_color != 0u) in_front += kept * (with_haze(behind, -hit.to_eye, hit.distance_m) - behind);
        }
    }
    imageStore(radiances, pixel, vec4(max(in_front + kept * engine_color(pixel), 0.0), 1.0 - kept));
    imageStore(outlines, pixel, vec4(0.0));
    imageStore(motions, pixel, vec4(motion_of(pixel, still_point(pixel, depth)), 0.0, 0.0));
}
