// The queues through which each mesh pass hands work to the next.
#ifndef MESHES_QUEUES
#define MESHES_QUEUES

#include "meshes/shared.glsl"

layout(binding = BIND_MESH_WORK) buffer MeshWorkBlock { MeshWork work; };

// Returns the index of a new entry, which the caller must hold against the queue's capacity. The
// dispatch grows a batch at a time, to spare atomics, and its groups loop where it cannot grow.
uint enqueue(uint queue, uint per_group) {
    const uint MAX_GROUPS = 65535u;  // the most that every Vulkan device can dispatch along an axis
    uint index = atomicAdd(work.queues[queue].w, 1u);
    if (index % (QUEUE_BATCH * per_group) == 0u) {
        atomicMax(work.queues[queue].x, min(index / per_group + QUEUE_BATCH, MAX_GROUPS));
        if (queue == QUEUE_MESHLETS) atomicMax(work.draw.y, min(index + QUEUE_BATCH, MESHLET_CAPACITY));
        if (queue == QUEUE_IMPOSTORS) atomicMax(work.impostor_draw.y, index / per_group + QUEUE_BATCH);
    }
    return index;
}

// For a queue whose entries take a group each.
uint enqueue(uint queue) { return enqueue(queue, 1u); }

#endif
