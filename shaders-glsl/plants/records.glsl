// The slot's plants and the instances of their organs, for the passes that read them.
#ifndef PLANTS_RECORDS
#define PLANTS_RECORDS

#include "grass/records.glsl"
#include "plants/cutter.glsl"

layout(binding = BIND_PLANTS) readonly buffer Plants { PackedPlant plants[]; };
layout(binding = BIND_ORGAN_INSTANCES) readonly buffer OrganInstances { uvec2 organ_instances[]; };

// The lists of organs follow that of blades.
uint sifted_index(uint list, uint place) {
    uint bin = list == SIFTED_FAR_ORGANS ? BIN_FAR_HARDWARE : list == SIFTED_SMALL_ORGANS ? BIN_NEAR_HARDWARE : BIN_NEAR_COMPUTE;
    return grass_frame.far_capacity + instance_index(bin, place);
}

OrganInstance load_instance(uint index) { return unpack_instance(organ_instances[index]); }
Plant load_plant(OrganInstance instance) { return unpack_plant(plants[instance.plant]); }
OrganShape load_shape(OrganInstance instance) { return shape_of(load_plant(instance), instance); }

#endif
