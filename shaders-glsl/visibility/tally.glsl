// Counts the blades and organs that occlusion culling keeps from a rasteriser.
#ifndef VISIBILITY_TALLY
#define VISIBILITY_TALLY

#include "visibility/occlusion.glsl"

layout(binding = BIND_TALLY) buffer TallyBlock { Tally tally; };

// Of the lanes that share a blade, one `counts`.
bool is_tallied_as_occluded(vec4 sphere, bool counts) {
    if (!is_occluded(sphere)) return false;
    if (counts) atomicAdd(tally.occluded, 1u);
    return true;
}

#endif
