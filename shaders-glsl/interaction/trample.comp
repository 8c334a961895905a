#version 460
// Presses bodies into the trample field. A texel keeps only its last imprint and that imprint's
// age; its lean is a closed-form function of the age, so recovery is the same at any frame rate.

#include "interaction/field.glsl"
#include "lib/bins.glsl"
#include "lib/hash.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_STAMPS) readonly buffer Stamps { Stamp stamps[]; };
layout(binding = BIND_TRAILS) buffer Trails { Trail trails[]; };
layout(binding = BIND_FIELDS, rgba16f) writeonly uniform image2DArray fields;

// A damped spring that is let go after the hold, and has settled when the recovery ends.
float remaining(float age_s) {
    // Over the whole recovery: e-foldings of decay, and radians of swing. It passes upright once, and only a little.
    const float DAMPING = 3.2;
    const float SWING = 4.2;
    const float SETTLE_START = 0.75;  // the share of the recovery after which what is left is faded out
    float x = saturate((age_s - interaction_frame.trail_hold_s) / interaction_frame.trail_recovery_s);
    return exp(-DAMPING * x) * (cos(SWING * x) + DAMPING / SWING * sin(SWING * x)) * fade_out(SETTLE_START, 1.0, x);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 point = field_point(texel);
    uint index = uint(texel.y * FIELD_SIDE + texel.x);
    uint owner = hash_cell(frame.origin.xz * FIELD_TEXELS_PER_M + field_cell(texel), 1u);
    Trail trail = trails[index];
    if (trail.owner != owner) trail = Trail(vec2(0.0), 0.0, owner);

    vec2 previous = trail.imprint * remaining(trail.age_s);
    trail.age_s += interaction_frame.step_s;
    vec2 lean = trail.imprint * remaining(trail.age_s);

    uvec2 list = bin_list(interaction_frame.stamp_bins, (field_cell(texel) + FIELD_SIDE / 2) / STAMP_BIN_TEXELS, FIELD_SIDE / STAMP_BIN_TEXELS);
    for (uint place = list.x; place < list.y; place++) {
        Stamp stamp = stamps[bins[place]];
        float along = nearest_on_segment(point, stamp.from, stamp.to);
        vec2 away = point - mix(stamp.from, stamp.to, along);
        const float FLAT_CORE = 0.6;  // the share of a body's radius that presses with its full strength
        float press = stamp.strength * fade_out(FLAT_CORE * stamp.radius_m, stamp.radius_m + BRUSH_M, length(away));
        if (press == 0.0) continue;

        // Grass falls away from the body, and along its travel where it is run over.
        const float TRAVEL_WEIGHT = 0.7;  // against 1 for the fall away, at the body's edge
        vec2 imprint = direction_of(away / stamp.radius_m + TRAVEL_WEIGHT * direction_of(stamp.to - stamp.from))
                     * (press * TRAMPLED_LEAN);
        float age_s = within(stamp.age_s, along);
        vec2 pressed = imprint * remaining(age_s);
        if (dot(pressed, pressed) >= dot(lean, lean)) {
            trail = Trail(imprint, age_s, owner);
            lean = pressed;
        }
    }
    trails[index] = trail;
    imageStore(fields, ivec3(texel, LAYER_TRAMPLE), vec4(lean, previous));
}
