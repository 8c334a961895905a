// The surface of a leaf, stem or bead of a plant.
#ifndef SHADING_PLANT_HIT
#define SHADING_PLANT_HIT

#include "lib/registers.glsl"
#include "plants/surface.glsl"
#include "shading/hit.glsl"

void rebuild_plant(inout Hit hit) {
    hit.is_plant = true;
    OrganInstance instance = load_instance(organ_id_index(hit.id));
    OrganShape shape = load_shape(instance);
    OrganPoint point = find_on_organ(shape, (float(organ_id_segment(hit.id)) + vec2(0.0, 1.0)) / float(instance.segments), hit.surface.position);
    instance.plant = afresh(instance.plant, point.t);
    Plant plant = load_plant(instance);
    shape.organ = organs[afresh(instance.organ, point.t)];
    hit.surface = organ_surface(plant, shape, point, hit.surface.position, hit.organ);
    if (plant.is_flying) hit.surface.previous_position += plants[instance.plant + 1u].root - plant.root;
    hit.is_head = part_of(shape.organ).is_foliage == 0u;
    color_organ(hit.surface, hit.organ, plant, shape, point, hit.is_head ? vec3(1.0) : ground_tint(hit.surface.position.xz));
    find_bearings(hit, hit.surface.gloss);
    hit.ground_normal = craggy_normal(hit.surface.position.xz);
    if (HAS_MESHES && !plant.is_flying) lift_hit(hit, plant.species, plant.root, normalize(vec3(-plant.slope.x, 1.0, -plant.slope.y)));
}

#endif
