#version 460
// Sorts the near organs that are bound for the draws by their grids, so that a small one is not drawn with a large one's.

#include "plants/records.glsl"
#include "visibility/sifted.glsl"

layout(local_size_x = RASTER_GROUP) in;

void main() {
    uint place = (gl_WorkGroupID.y * DISPATCH_ROW + gl_WorkGroupID.x) * RASTER_GROUP + gl_LocalInvocationIndex;
    if (place >= counters.organ_bins[BIN_NEAR_HARDWARE]) return;
    uint index = instance_index(BIN_NEAR_HARDWARE, place);
    OrganInstance instance = load_instance(index);
    if (is_tallied_as_occluded(organ_sphere(load_plant(instance), load_shape(instance)), true)) return;
    if (instance.segments <= SMALL_ORGAN_SEGMENTS && instance.columns <= SMALL_ORGAN_COLUMNS) {
        sifted[sifted_index(SIFTED_SMALL_ORGANS, take_place(SIFTED_SMALL_ORGANS, 2u * SMALL_ORGAN_SEGMENTS * SMALL_ORGAN_COLUMNS))] = index;
    } else {
        sifted[sifted_index(SIFTED_LARGE_ORGANS, take_place(SIFTED_LARGE_ORGANS, 2u * ORGAN_SEGMENTS * ORGAN_COLUMNS))] = index;
    }
}
