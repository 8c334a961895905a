// Stands one copy of a model on the ground, and queues it.
#ifndef MESHES_COPIES
#define MESHES_COPIES

#include "meshes/hand_over.glsl"
#include "terrain/ground.glsl"

// An export lists every copy, whatever the views see.
layout(constant_id = 0) const bool LISTS_ALL = false;

layout(binding = BIND_INSTANCES) writeonly buffer Instances { Instance instances[]; };

// Turns by `angle` about Y, then takes Y to `up`.
vec4 standing(vec3 up, float angle) {
    vec4 tilt = normalize(vec4(cross(UP, up), 1.0 + up.y));
    vec2 turn = unit_at(0.5 * angle);
    return tilt * turn.x + vec4(-tilt.z, tilt.w, tilt.x, -tilt.y) * turn.y;
}

// Where the candidate lies that is `offset` cells from the one at `corner`. The margin keeps neighbours
// out of each other.
vec2 candidate_in(vec2 corner, ivec2 offset, uint spacing_steps, uint hash) {
    const float MARGIN_CELLS = 0.1;
    ivec2 jitter_steps = ivec2((MARGIN_CELLS + (1.0 - 2.0 * MARGIN_CELLS) * unit2(hash)) * float(spacing_steps));
    return corner + vec2(offset * int(spacing_steps) + jitter_steps) / SCATTER_STEPS_PER_M;
}

// Copies differ in brightness, and in warmth: more red and less blue. Plants differ more than stones, and
// a few of them are pale and grey, as a willow is, or yellowing.
vec3 own_tint(vec4 draws, bool is_plant) {
    const vec2 STONE_BRIGHTNESS = vec2(0.8, 1.15), PLANT_BRIGHTNESS = vec2(0.62, 1.25);
    const float STONE_WARMTH = 0.08, PLANT_WARMTH = 0.35, BLUE_PER_RED = 0.5;
    const vec3 PALE = vec3(1.3, 1.2, 1.9), YELLOWING = vec3(1.5, 1.25, 0.9);
    const float PALE_SHARE = 0.25, YELLOWING_SHARE = 0.15;
    float warmth = (draws.y - 0.5) * (is_plant ? PLANT_WARMTH : STONE_WARMTH);
    vec3 tint = within(is_plant ? PLANT_BRIGHTNESS : STONE_BRIGHTNESS, draws.x) * vec3(1.0 + warmth, 1.0, 1.0 - BLUE_PER_RED * warmth);
    if (!is_plant) return tint;
    return mix(mix(tint, PALE, ramp(PALE_SHARE, 0.0, draws.z)), YELLOWING, ramp(1.0 - YELLOWING_SHARE, 1.0, draws.z));
}

// `normal` is the ground's, and `turn` a share of a whole one.
Instance stand_copy(CopyKind kind, vec2 point, vec3 normal, float scale, float turn, uint hash) {
    vec4 looks = next_unit4(hash);
    Instance instance;
    instance.variant = kind.first_variant + uint(looks.x * float(kind.variant_count));
    instance.scale = scale;
    // The spread of the random tilt, in about radians: a little for trees, and more for what lies on the slope.
    const float UPRIGHT_TILT = 0.07;
    const float ALIGNED_TILT = 0.5;
    vec3 askew = level_vector(looks.yz - 0.5) * (UPRIGHT_TILT + ALIGNED_TILT * kind.align);
    instance.rotation = standing(normalize(mix(UP, normal, kind.align) + askew), turn * TAU);
    instance.position = vec3(point.x, ground_height(point) - kind.sink_m * scale, point.y);
    vec4 sphere = variants[instance.variant].sphere * scale;
    instance.sphere = vec4(instance.position + rotate(instance.rotation, sphere.xyz), sphere.w * (1.0 + SWAY_ROOM * kind.sway));

    instance.tint = kind.tint * own_tint(next_unit4(hash), kind.sway > 0.0);
    instance.material = kind.material;
    instance.sway = kind.sway;
    instance.phase = looks.w;
    instance.lean = vec4(0.0);
    instance.rock_meshlets = 0u;
    instance.rock_spacing_m = instance.rock_arrival = instance.rock_relief = instance.rock_end_m = 0.0;
    return instance;
}

// `views` has a bit for each that it may show in. Only a copy that one of them draws as meshes becomes an
// instance, and the rest skip the culling pass. One that is widened is always an impostor.
void queue_copy(Instance instance, uint views, float widening) {
    vec4 sphere = vec4(instance.sphere.xyz, instance.sphere.w * max(widening, 1.0));
    uint showing = 0u;
    bool has_meshes = LISTS_ALL;
    for (; views != 0u && !LISTS_ALL; views &= views - 1u) {
        uint view = findLSB(views);
        // However small they are, the impostors of a wood together cover their share of the picture.
        bool is_pictured = view == VIEW_PICTURE && (widening != 1.0 || impostor_share(instance, view) == 1.0);
        if (!(is_pictured ? is_in_view(view, sphere) : shows_in(view, sphere) && is_for(view, instance))) continue;
        showing |= 1u << view;
        has_meshes = has_meshes || (!is_pictured && widening == 1.0 && impostor_share(instance, view) < 1.0);
    }
    if (has_meshes) {
        uint index = enqueue(QUEUE_INSTANCES);
        if (index < mesh_frame.instance_capacity) instances[index] = instance;
        else atomicAdd(work.dropped, 1u);
        return;
    }
    for (; showing != 0u; showing &= showing - 1u) queue_impostor(instance, findLSB(showing), 1.0, widening);
}

#endif
