#version 460
// Places and rasterises distant blades in one pass, where they outnumber the pixels. Nothing is stored: an id says which
// candidate it was, and `recall.comp` grows the few that are seen again.

#include "visibility/raster.glsl"

#include "grass/root.glsl"
#include "grass/segments.glsl"

layout(local_size_x = PLACE_GROUP) in;
layout(constant_id = 0) const bool DRAWS_CLIPPINGS = false;

bool is_cut_out(vec2 uv, uint id) { return false; }

void main() {
    Candidate candidate;
    Sprout sprout;
    if (!find_candidate(grass_frame.stored_groups + own_group(), gl_LocalInvocationIndex, candidate)) return;
    if (!DRAWS_CLIPPINGS && candidate.index == 0u) atomicAdd(tally.unstored_candidates, candidate.tile_candidates);
    if (!take_root(candidate, sprout) || !DRAWS_CLIPPINGS && has_marks() && !is_in_view(sprout, 0.0)) return;

    Blade blade, top;
    if (DRAWS_CLIPPINGS && !pose_blade(sprout, blade, top)) return;
    atomicAdd(tally.unstored, 1u);
    if (is_tallied_as_occluded(blade_sphere(DRAWS_CLIPPINGS ? top : sprout.blade), true)) return;
    if (!DRAWS_CLIPPINGS) pose_blade(sprout, blade, top);
    tests_depth_first = true;
    uint id = KIND_UNSTORED << ID_KIND_SHIFT | own_lane() * UNSTORED_IDS + (DRAWS_CLIPPINGS ? FAR_SEGMENTS : 0u);
    // Rounded as its record will be.
    raster_far_blade(unpack_blade(pack_blade(DRAWS_CLIPPINGS ? top : blade)), id, 1u, false);
}
