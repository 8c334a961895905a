// Bodies as capsules: where a ray meets one, its surface and its shadow.
#ifndef INTERACTION_BODIES
#define INTERACTION_BODIES

#include "interaction/shared.glsl"
#include "lib/bins.glsl"
#include "lib/math.glsl"
#include "lib/surface.glsl"
#include "shared/frame.glsl"

layout(binding = BIND_BODIES) readonly buffer Bodies { Body bodies[]; };

// The distance along a unit ray from `start` to a capsule, or a negative number. A capsule is a
// sphere swept along a segment, so the hit is on the sphere at the right place: first that where
// the ray meets the endless cylinder, then clamped to the segment.
float capsule_distance(Body body, vec3 start, vec3 ray) {
    vec3 axis = direction_of(body.b - body.a);
    vec3 from_a = start - body.a;
    vec3 flat_ray = ray - axis * dot(ray, axis);
    vec3 flat_eye = from_a - axis * dot(from_a, axis);
    float speed = dot(flat_ray, flat_ray) + 1e-9;
    float closest = -dot(flat_eye, flat_ray) / speed;
    float inside = square(body.radius_m) - square(length(flat_eye + flat_ray * closest));
    if (inside < 0.0) return -1.0;

    vec3 on_cylinder = start + ray * (closest - sqrt(inside / speed));
    vec3 to_center = mix(body.a, body.b, nearest_on_segment(on_cylinder, body.a, body.b)) - start;
    closest = dot(to_center, ray);
    inside = square(body.radius_m) - square(distance(to_center, ray * closest));
    // A hit on the cylinder lies just on its sphere, so rounding must not lose it.
    const float SLACK_M2 = 1e-5;
    return inside < -SLACK_M2 ? -1.0 : closest - sqrt(max(inside, 0.0));
}

// Whether a line that runs through `from` passes a group of bodies by more than `margin_m`.
bool misses_group(uint first, vec3 from, vec3 direction, float margin_m) {
    vec4 sphere = bodies[first].group_sphere;
    vec3 aside = cross(sphere.xyz - from, direction);
    return dot(aside, aside) > square(sphere.w + margin_m);
}

// Finds the first body along the unit ray through a pixel, between two distances, and brings the second to it.
bool find_body(ivec2 pixel, vec3 start, vec3 ray, float least_m, inout float nearest_m, out uint nearest) {
    nearest = ~0u;
    uvec2 list = picture_list(interaction_frame.body_bins, pixel, BODY_BIN_PX);
    for (uint place = list.x; place < list.y; place++) {
        uint first = bins[place];
        if (misses_group(first, start, ray, 0.0) || dot(bodies[first].group_sphere.xyz - start, ray) - bodies[first].group_sphere.w > nearest_m) continue;
        for (uint index = first; index < first + bodies[first].group_count; index++) {
            float distance_m = capsule_distance(bodies[index], start, ray);
            if (distance_m > least_m && distance_m < nearest_m) {
                nearest_m = distance_m;
                nearest = index;
            }
        }
    }
    return nearest != ~0u;
}

Surface body_surface(uint index, vec3 position, float height_m) {
    const float BODY_GLOSS = 0.25;  // nearly matt, like cloth
    Body body = bodies[index];
    float along = nearest_on_segment(position, body.a, body.b);
    vec3 from_axis = position - mix(body.a, body.b, along);
    Surface surface = plain_surface(position, direction_of(from_axis), height_m);
    surface.previous_position = mix(body.previous_a, body.previous_b, along) + from_axis;
    surface.albedo = body.albedo;
    surface.gloss = BODY_GLOSS;
    return surface;
}

// The share of the sun that a capsule leaves, from how near the ray passes to it.
float capsule_shadow(uint index, vec3 position) {
    // Half the penumbra's width: at the body, and its growth with distance. The sun's radius alone would give 0.005.
    const float CONTACT_BLUR_M = 0.01, BLUR_PER_M = 0.012;
    // Flattened along the sun, the capsule is still a capsule and the ray is a point.
    vec3 a = bodies[index].a - position;
    vec3 b = bodies[index].b - position;
    vec2 ahead_m = vec2(dot(a, frame.sun), dot(b, frame.sun));
    a -= frame.sun * ahead_m.x;
    b -= frame.sun * ahead_m.y;
    float along = nearest_on_segment(vec3(0.0), a, b);
    float distance_m = within(ahead_m, along);
    float blur_m = min(CONTACT_BLUR_M + BLUR_PER_M * distance_m, MAX_BODY_BLUR_M);
    return distance_m > 0.0 ? smoothstep(-blur_m, blur_m, length(mix(a, b, along)) - bodies[index].radius_m) : 1.0;
}

float body_shadow(vec3 position) {
    if (interaction_frame.body_count == 0u) return 1.0;
    vec2 cell = floor(position * mat2x3(interaction_frame.shadow_axes[0].xyz, interaction_frame.shadow_axes[1].xyz));
    uvec2 list = bin_list(interaction_frame.shadow_bins, ivec2(cell) & (SHADOW_BINS_SIDE - 1), SHADOW_BINS_SIDE);
    float lit = 1.0;
    for (uint place = list.x; place < list.y; place++) {
        uint first = bins[place];
        if (misses_group(first, position, frame.sun, MAX_BODY_BLUR_M)) continue;
        for (uint index = first; index < first + bodies[first].group_count; index++) lit *= capsule_shadow(index, position);
    }
    return lit;
}

#endif
