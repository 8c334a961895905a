// The slot's plants and the instances of their organs, for the passes that read them.
#ifndef PLANTS_RECORDS
#define PLANTS_RECORDS

#include "grass/records.glsl"
#include "plants/cutter.glsl"

layout(binding = BIND_PLANTS) readonly buffer Plants { PackedPlant plants[]; };
layout(binding = BIND_ORGAN_INSTANCES) readonly buffer OrganInstances { uvec2 organ_instances[]; };

OrganInstance load_instance(uint index) { return unpack_instance(organ_instances[index]); }
Plant load_plant(OrganInstance instance) { return unpack_plant(plants[instance.plant]); }
OrganShape load_shape(OrganInstance instance) { return shape_of(load_plant(instance), instance); }

#endif
