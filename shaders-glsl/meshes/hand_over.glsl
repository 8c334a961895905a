// Where a copy's meshes give way to its impostor, and the queueing of that.
#ifndef MESHES_HAND_OVER
#define MESHES_HAND_OVER

#include "meshes/queues.glsl"
#include "meshes/views.glsl"

layout(binding = BIND_VARIANTS) readonly buffer Variants { Variant variants[]; };
layout(binding = BIND_IMPOSTORS) writeonly buffer Impostors { Impostor impostors[]; };

// How far a level of detail, or an impostor, has faded in at this share of the distance by which it takes
// over. A blend is blurred, so each copy has its own short stretch of the last fifth, and few blend at once.
float cross_fade(Instance instance, float share) {
    const float EARLIEST = 0.8, STRETCH = 0.06;
    float start = mix(EARLIEST, 1.0 - STRETCH, instance.phase);
    return ramp(start, start + STRETCH, share);
}

// The share of a copy's pixels in a view that its impostor draws.
float impostor_share(Instance instance, uint view) {
    // Nearer than where a pixel is this wide, even a small plant shows its sway and its own shadows.
    const float LEAST_TEXEL_M = 0.08;
    // An impostor stands upright, so it cannot show a copy that leans more than 25 degrees.
    const float LEAST_UPRIGHT = 0.9;
    // A map that is this many times coarser than an impostor takes that, since it has one layer of leaves.
    const float COARSE_MAP = 1.2;
    if (instance.rock_spacing_m > 0.0 || instance.material != NO_MATERIAL || variants[instance.variant].impostor_layer < 0
        || rotate(instance.rotation, UP).y < LEAST_UPRIGHT) return 0.0;
    vec2 size_m = variants[instance.variant].impostor_size_m * instance.scale;
    float texel_m = max(2.0 * max(size_m.x, size_m.y) / float(IMPOSTOR_SIDE), LEAST_TEXEL_M);
    float share = cross_fade(instance, tolerance_m(VIEW_PICTURE, instance.sphere) / texel_m);
    if (view == VIEW_PICTURE) return share;
    return float(share > 0.5 || view == VIEW_OVERHEAD || mesh_frame.maps[view].texel_m > COARSE_MAP * texel_m);
}

// `widening` multiplies its width, where it stands for others too.
void queue_impostor(Instance instance, uint view, float share, float widening) {
    bool for_maps = view != VIEW_PICTURE;
    uint index = for_maps ? enqueue(QUEUE_IMPOSTORS + 1u, IMPOSTOR_GROUP) : enqueue(QUEUE_IMPOSTORS, IMPOSTOR_GROUP);
    if (index >= mesh_frame.impostor_capacities[uint(for_maps)]) {
        atomicAdd(work.dropped, 1u);
        return;
    }
    if (!for_maps && widening > 1.0) {
        // Seen from above, its rim would tilt into the ground. It comes up the line of sight, which moves no pixel.
        vec3 to_eye = direction_of(to_viewer(instance.sphere.xyz));
        instance.sphere.xyz += to_eye * (instance.sphere.w * (widening - 1.0) * length(to_eye.xz) * square(square(to_eye.y)));
    }
    vec3 east = rotate(instance.rotation, vec3(1.0, 0.0, 0.0));
    impostors[uint(for_maps) * mesh_frame.impostor_capacities.x + index] =
        Impostor(instance.sphere.x, instance.sphere.y, instance.sphere.z, packHalf2x16(instance.scale * vec2(widening, 1.0)),
                 packUnorm4x8(vec4(sqrt(0.5 * instance.tint), fract(atan(east.z, east.x) / TAU))),
                 instance.variant | view << 16 | uint(255.0 * share + 0.5) << 24);
}

#endif
