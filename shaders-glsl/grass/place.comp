#version 460
// The tile pass: a lane takes one candidate.

#include "grass/grow.glsl"
#include "grass/root.glsl"

layout(local_size_x = PLACE_GROUP) in;

void main() {
    Candidate candidate;
    Sprout sprout;
    if (own_group() >= grass_frame.stored_groups || !find_candidate(own_group(), gl_LocalInvocationIndex, candidate)) return;
    if (candidate.index == 0u) atomicAdd(counters.considered, candidate.tile_candidates);
    if (take_root(candidate, sprout)) grow_blade(sprout);
}
