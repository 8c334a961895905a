#version 460
// Gives a record to the unstored blade in each pixel, so that it is shaded as any other is. The records go between the two
// bins of the far region.

#include "grass/root.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_RASTERED) buffer Rastered { uvec2 rastered[]; };
layout(binding = BIND_BLADES) writeonly buffer Blades { PackedBlade blades[]; };
layout(binding = BIND_COUNTERS) readonly buffer CountersBlock { Counters counters; };
layout(binding = BIND_TALLY) buffer TallyBlock { Tally tally; };

void main() {
    if (is_outside_picture(ivec2(gl_GlobalInvocationID.xy))) return;
    uint at = gl_GlobalInvocationID.y * frame.size_px.x + gl_GlobalInvocationID.x, id = rastered[at].x;
    if (id_kind(id) != KIND_UNSTORED) return;
    id = bitfieldExtract(id, 0, int(ID_KIND_SHIFT));
    rastered[at].x = 0u;

    Candidate candidate;
    Sprout sprout;
    find_candidate(grass_frame.stored_groups + id / UNSTORED_IDS / PLACE_GROUP, id / UNSTORED_IDS % PLACE_GROUP, candidate);
    if (!take_root(candidate, sprout)) return;
    uint place = counters.bins[BIN_FAR_HARDWARE] + atomicAdd(tally.recalled, 1u);
    if (place + counters.bins[BIN_FAR_COMPUTE] >= grass_frame.far_capacity) {
        atomicAdd(tally.dropped, 1u);
        return;
    }
    Blade blade, top;
    bool is_clipping = pose_blade(sprout, blade, top) && id % UNSTORED_IDS >= FAR_SEGMENTS;
    uint index = blade_index(BIN_FAR_HARDWARE, place);
    blades[index] = pack_blade(is_clipping ? top : blade);
    rastered[at].x = make_id(KIND_BLADE, index, 2u * (id % FAR_SEGMENTS) + 1u);
}
