#version 460
// A group takes one instance: for each view it picks the level of detail, and queues the meshlets
// that can be seen, or the impostor.

#include "interaction/local_wind.glsl"
#include "meshes/hand_over.glsl"
#include "meshes/rock_levels.glsl"

layout(local_size_x = 32) in;

layout(binding = BIND_INSTANCES) buffer Instances { Instance instances[]; };
layout(binding = BIND_MESHLETS) readonly buffer Meshlets { Meshlet meshlets[]; };
layout(binding = BIND_MESHLET_JOBS) writeonly buffer MeshletJobs { uvec2 meshlet_jobs[]; };

// The last instance of which the group lost a meshlet.
shared uint last_dropped;

// `job.meshlet` is the first of `count`.
void queue_meshlets(Instance instance, Job job, uint count) {
    bool is_rock = instance.rock_spacing_m > 0.0;
    uint end = job.meshlet + count;
    for (job.meshlet += gl_LocalInvocationIndex; job.meshlet < end; job.meshlet += gl_WorkGroupSize.x) {
        vec4 sphere = meshlet_sphere(instance, meshlets[job.meshlet].sphere);
        if (!is_in_view(job.view, sphere)) continue;
        float distance_m = rock_distance(sphere.xz);
        if (is_rock && rock_presence(instance, distance_m - sphere.w, distance_m + sphere.w) == 0.0) continue;
        bool for_maps = job.view != VIEW_PICTURE;
        uint index = for_maps ? enqueue(QUEUE_MESHLETS + 1u) : enqueue(QUEUE_MESHLETS);
        if (index < MESHLET_CAPACITY) meshlet_jobs[uint(for_maps) * MESHLET_CAPACITY + index] = pack_job(job);
        else if (atomicExchange(last_dropped, job.instance) != job.instance) atomicAdd(work.dropped, 1u);
    }
}

void queue_model(uint index, Instance instance, uint view) {
    float pictured = impostor_share(instance, view);
    if (gl_LocalInvocationIndex == 0u) {
        if (pictured > 0.0) queue_impostor(instance, view, pictured, 1.0);
        else if (view == VIEW_PICTURE) atomicAdd(work.meshed, 1u);
    }
    if (pictured == 1.0) return;

    float tolerance = tolerance_m(view, instance.sphere) / instance.scale;
    uint last = variants[instance.variant].lod_count - 1u;
    uint level = 0u;
    while (level < last && variants[instance.variant].lods[level + 1u].error_m <= tolerance) level++;
    MeshLod lod = variants[instance.variant].lods[level];
    MeshLod next = variants[instance.variant].lods[min(level + 1u, last)];
    float fade = view == VIEW_PICTURE && level < last ? cross_fade(instance, tolerance / next.error_m) : 0.0;
    float split = mix(pictured, 1.0, fade);
    queue_meshlets(instance, Job(index, view, lod.first_meshlet, vec2(split, 1.0)), lod.meshlet_count);
    if (fade > 0.0) queue_meshlets(instance, Job(index, view, next.first_meshlet, vec2(pictured, split)), next.meshlet_count);
}

void main() {
    if (gl_LocalInvocationIndex == 0u) last_dropped = ~0u;
    barrier();
    uint count = min(work.queues[QUEUE_INSTANCES].w, mesh_frame.instance_capacity);
    for (uint index = gl_WorkGroupID.x; index < count; index += gl_NumWorkGroups.x) {
        Instance instance = instances[index];
        if (gl_LocalInvocationIndex == 0u && instance.sway > 0.0) {
            // Something tall feels the gusts, but not the ripples within them.
            vec2 detail = vec2(1.0, 1.0 / (1.0 + instance.sphere.w));
            vec2 point = instance.position.xz;
            // A blast shakes a crown harder than a gale bends it, and more slowly the larger it is.
            const float LOCAL_GAIN = 1.6;
            vec4 local = LOCAL_GAIN * local_lean(point, 1.6 * inversesqrt(1.0 + instance.sphere.w));
            instances[index].lean = vec4(with_local_lean(wind_lean(wind_velocity(frame.wind, point, detail)), local.xy),
                                         with_local_lean(wind_lean(wind_velocity(frame.previous_wind, point, detail)), local.zw));
        }
        for (uint view = 0u; view < VIEWS; view++) {
            if (!shows_in(view, instance.sphere) || !is_for(view, instance)) continue;
            if (instance.rock_spacing_m == 0.0) queue_model(index, instance, view);
            else queue_meshlets(instance, Job(index, view, instance.variant, vec2(0.0, 1.0)), instance.rock_meshlets);
        }
    }
}
