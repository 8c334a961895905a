// The surface of a leaf, stem or bead of a plant.
#ifndef SHADING_PLANT_HIT
#define SHADING_PLANT_HIT

#include "plants/surface.glsl"
#include "shading/hit.glsl"

void rebuild_plant(inout Hit hit) {
    hit.is_plant = true;
    OrganInstance instance = load_instance(organ_id_index(hit.id));
    Plant plant = load_plant(instance);
    OrganShape shape = shape_of(plant, instance);
    OrganPoint point = find_on_organ(shape, (float(organ_id_segment(hit.id)) + vec2(0.0, 1.0)) / float(instance.segments), hit.surface.position);
    bool is_foliage;
    hit.surface = organ_surface(plant, shape, point, hit.surface.position, hit.to_eye, hit.canopy.tint, is_foliage, hit.organ);
    hit.is_head = !is_foliage;
    if (plant.is_flying) hit.surface.previous_position += plants[instance.plant + 1u].root - plant.root;
    if (HAS_MESHES && !plant.is_flying) lift_hit(hit, plant.species, plant.root, normalize(vec3(-plant.slope.x, 1.0, -plant.slope.y)));
}

#endif
