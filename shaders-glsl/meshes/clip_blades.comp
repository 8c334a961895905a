#version 460
// Cuts short the blades and plants that would come up through a boulder or a placed mesh. Scatter is placed after
// the grass and on the other queue, so the tile pass cannot know of it.

#include "meshes/views.glsl"
#include "plants/plant.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = PLACE_GROUP) in;

layout(binding = BIND_BLADES) buffer Blades { PackedBlade blades[]; };
layout(binding = BIND_COUNTERS) readonly buffer CountersBlock { Counters counters; };
layout(binding = BIND_PLANTS) buffer Plants { PackedPlant plants[]; };
layout(binding = BIND_MESH_MAPS) readonly buffer MeshMaps { float mesh_maps[]; };

// The height that is left to what grows from a root.
float clipped_height_m(vec3 root, float height_m) {
    const float SLACK_M = 0.02;  // the roots' own lattice is finer than this
    // What is cut keeps this share of the room under its cover, and never shrinks to nothing.
    const float KEPT_SHARE = 0.5, STUB_M = 0.002;
    vec3 at = map_from_local(VIEW_SOLIDS, root);
    if (any(greaterThanEqual(uvec2(ivec2(at.xy)), uvec2(mesh_frame.map_side)))) return height_m;
    float cover_m = mesh_maps[map_index(VIEW_SOLIDS, ivec2(at.xy))] - at.z;
    // Under a taller cover it is either hidden or has room, and on a mesh it is meant to be there.
    if (cover_m < 0.0 || cover_m > height_m || root.y > ground_height(root.xz) + SLACK_M) return height_m;
    return KEPT_SHARE * cover_m + STUB_M;
}

void clip_blade(uint index) {
    Blade blade = unpack_blade(PackedBlade(blades[index].shape, uvec4(0u)));
    float height_m = clipped_height_m(blade.root, blade.height_m);
    if (height_m == blade.height_m) return;
    blade.height_m = height_m;
    blades[index].shape.z = pack_blade(blade).shape.z;
}

// A plant is squashed, since its scale has already chosen its organs.
void clip_plant(uint index) {
    Plant plant = unpack_plant(plants[index]);
    float whole_m = plant_species[plant.species].radius_m * plant.scale * plant.stretch;
    float height_m = clipped_height_m(plant.root, whole_m);
    if (height_m == whole_m) return;
    plant.stretch *= height_m / whole_m;
    plants[index].state.w = pack_plant(plant).state.w;
}

// A row of groups takes each bin of blades, and one more the plants.
void main() {
    uint bin = gl_WorkGroupID.y;
    uint count = bin == BLADE_BINS ? min(counters.plants, plant_frame.plant_capacity) : min(counters.bins[bin], bin_capacity(bin));
    for (uint place = gl_GlobalInvocationID.x; place < count; place += gl_NumWorkGroups.x * PLACE_GROUP) {
        if (bin == BLADE_BINS) clip_plant(place);
        else clip_blade(blade_index(bin, place));
    }
}
