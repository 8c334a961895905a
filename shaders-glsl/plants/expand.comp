#version 460
// Sorts the organs of the plants into bins, and chooses the grid of each by its size on the screen.

#include "grass/leaf_profile.glsl"
#include "grass/species.glsl"
#include "plants/leaf_area.glsl"

layout(local_size_x = PLACE_GROUP) in;

layout(binding = BIND_PLANTS) readonly buffer Plants { PackedPlant plants[]; };
layout(binding = BIND_ORGAN_JOBS) readonly buffer OrganJobs { uvec2 organ_jobs[]; };
layout(binding = BIND_ORGAN_INSTANCES) writeonly buffer OrganInstances { uvec2 organ_instances[]; };
layout(binding = BIND_COUNTERS) buffer CountersBlock { Counters counters; };

// Each counter is named by a constant, so that drivers merge a subgroup's atomics into one.
void emit(OrganInstance instance, uint bin) {
    uint place;
    if (bin == BIN_FAR_COMPUTE) place = atomicAdd(counters.organ_bins[BIN_FAR_COMPUTE], 1u);
    else if (bin == BIN_NEAR_COMPUTE) place = atomicAdd(counters.organ_bins[BIN_NEAR_COMPUTE], 1u);
    else if (bin == BIN_SMALL_CASTERS) place = atomicAdd(counters.organ_bins[BIN_SMALL_CASTERS], 1u);
    else if (bin == BIN_LARGE_CASTERS) place = atomicAdd(counters.organ_bins[BIN_LARGE_CASTERS], 1u);
    else if (bin == BIN_FAR_HARDWARE) place = atomicAdd(counters.organ_bins[BIN_FAR_HARDWARE], 1u);
    else place = atomicAdd(counters.organ_bins[BIN_NEAR_HARDWARE], 1u);
    if (place < instance_capacity(bin)) organ_instances[instance_index(bin, place)] = pack_instance(instance);
}

// Enough segments that no chord strays from the curve by more than the tolerance.
uint segments_for(Organ organ, float length_px, float width_px) {
    const float TOLERANCE_PX = 0.6;
    // What the wind and a taper are taken to add to its turning, in radians.
    const float BESIDES = 0.25;
    if (organ_form(organ) == FORM_BEAD) return 1u;
    vec3 middle = direction_of(organ.b);
    float turning = distance(direction_of(organ.a), middle) + distance(middle, direction_of(organ.c)) + BESIDES;
    // An edge also winds round the midrib, and ripples.
    vec2 twist = unpackHalf2x16(organ.twist);
    float winding = square(twist.y - twist.x) + 100.0 * organ_ruffle(organ);
    float sagitta_px = (length_px * turning + 0.5 * width_px * winding) / 8.0;
    return min(uint(sqrt(sagitta_px / TOLERANCE_PX)) + 1u, ORGAN_SEGMENTS);
}

// Whether an organ lies so deep among its own kind that no ray from a direction gets to it.
bool is_buried(Plant plant, float top_m, vec3 direction, float rank) {
    // The optical depths between which organs are given up, and how short a worn place is.
    const vec2 OPAQUE_DEPTH = vec2(4.0, 7.0);
    const float WORN_STRETCH = 0.8;
    uint kind = plant.species;
    if (species[kind].patch_cover < 1.0 || plant.stretch < WORN_STRETCH) return false;
    float canopy_m = species[kind].reach * plant.scale * plant.stretch / plant_species[kind].per_height_m;
    float rise = direction.y - dot(plant.slope, direction.xz);
    return species[kind].leaf_area * leaves_above(top_m, canopy_m) * leaf_extinction(rise) > within(OPAQUE_DEPTH, rank);
}

// One lane draws an organ of up to this many pixels, or a caster of this many texels.
const float FAR_AREA_PX = 64.0, SMALL_CASTER_TEXELS = 32.0;

void emit_seen(OrganInstance instance, OrganShape shape, float length_m, float radius_m) {
    // Leaves wider than these show the facets of two columns, and of four.
    const vec2 ROUNDED_PX = vec2(14.0, 36.0);
    float length_px = length_m * frame.focal_px / shape.distance_m;
    instance.segments = segments_for(shape.organ, length_px, shape.width_px);
    if (organ_form(shape.organ) == FORM_LEAF && shape.relief > 0.0) instance.columns = shape.width_px > ROUNDED_PX.y ? ORGAN_COLUMNS : shape.width_px > ROUNDED_PX.x ? 4u : 2u;
    bool is_near = instance.segments > ORGAN_FAR_SEGMENTS || instance.columns > 1u || length_px * shape.width_px > FAR_AREA_PX;
    float widest_px = 2.0 * shape.half_width_m * pixels_per_m(shape.middle, radius_m);
    emit(instance, (is_near ? BIN_NEAR_HARDWARE : BIN_FAR_HARDWARE) + uint(widest_px < grass_frame.handover_px));
}

// Into each cascade that serves some point between the organ and its shadow on the ground.
void emit_casters(OrganInstance instance, OrganShape shape, float length_m, float top_m, float rank) {
    // A shadow is blurred, and can stray this many times as far from the curve as the organ itself.
    const float COARSER = 2.5;
    vec3 end = shape.middle + shadow_run(top_m);
    float nearest_m = distance(frame.lod_eye, mix(shape.middle, end, nearest_on_segment(frame.lod_eye, shape.middle, end)));
    float farthest_m = max(shape.distance_m, distance(frame.lod_eye, end));
    uint last = min(uint(cascade_at(farthest_m + 0.5 * length_m)), PLANT_CASCADES - 1u);
    for (instance.cascade = uint(cascade_at(max(nearest_m - 0.5 * length_m, 0.01))); instance.cascade <= last; instance.cascade++) {
        if (rank_fade(rank, caster_share(2.0 * shape.half_width_m, instance.cascade)) == 0.0) continue;
        vec2 texels = vec2(2.0 * shape.half_width_m, length_m) / plant_frame.cascades[instance.cascade].texel_m;
        instance.segments = segments_for(shape.organ, texels.y / COARSER, texels.x / COARSER);
        bool is_large = max(texels.x, 1.0) * texels.y > SMALL_CASTER_TEXELS;
        // Every lane of a large one has work.
        if (is_large && organ_form(shape.organ) != FORM_BEAD) instance.segments = NEAR_ORGAN_LANES;
        emit(instance, is_large ? BIN_LARGE_CASTERS : BIN_SMALL_CASTERS);
    }
}

// The place along an organ at which it first rises through a height: 0 if it starts above that, and
// CUT_PLACES if it never does. A bead is never divided.
uint crossing(Organ organ, float height_m) {
    const float STEPS = 6.0;
    float below_m = height_m - organ.base.y;
    if (below_m <= 0.0) return 0u;
    for (float step = 1.0; step <= STEPS && organ_form(organ) != FORM_BEAD; step++) {
        float next_m = height_m - organ.base.y - bezier_point(Bezier(organ.a, organ.b, organ.c), step / STEPS).y;
        if (next_m <= 0.0) return max(uint((step + next_m / (below_m - next_m)) / STEPS * float(CUT_PLACES)), 1u);
        below_m = next_m;
    }
    return CUT_PLACES;
}

// `cut` is the plant's byte of that name.
void expand(uint plant_index, uint organ_index, uint cut) {
    // Nearer than this, one can look down into a trail or in at the edge of a crop.
    const float BURIED_BEYOND_M = 4.0;
    Plant plant = unpack_plant(plants[plant_index]);
    Organ organ = organs[organ_index];
    OrganInstance instance = OrganInstance(plant_index, organ_index, 1u, 1u, 0u, 0u);
    if (cut != 0u && cut != CUT_PLACES) {
        uint place = crossing(organ, cut_height_m(plant.species, cut & CUT_PLACES));
        if (place == (cut < CUT_KEEPS_TOP ? 0u : CUT_PLACES)) return;
        instance.cut = place | cut & CUT_KEEPS_TOP;
    }
    OrganShape shape = shape_of(plant, instance);
    if (shape.half_width_m == 0.0) return;
    vec2 piece = piece_of(shape);
    float length_m = drawn_length_m(plant, shape) * (piece.y - piece.x), radius_m = organ_sphere(plant, shape).w;
    vec3 heights = organ.base.y + vec3(organ.a.y, organ.a.y + organ.b.y, organ.a.y + organ.b.y + organ.c.y);
    float top_m = max(max(organ.base.y, heights.x), max(heights.y, heights.z)) * shape.stance.rise;
    float rank = second_rank(plant, organ);
    // A clipping lies on the stubble, and is no part of the canopy that stood there.
    if (plant_frame.grid_side != 0u && cut < CUT_KEEPS_TOP) add_leaf_area(plant, shape, length_m, rank);
    if (cut == 0u && shape.distance_m > BURIED_BEYOND_M && is_buried(plant, top_m, (frame.lod_eye - shape.middle) / shape.distance_m, rank)) return;

    if (!is_sphere_culled(shape.middle, radius_m)) emit_seen(instance, shape, length_m, radius_m);
    if (may_shade_view(shape.middle, radius_m, top_m)) emit_casters(instance, shape, length_m, top_m, rank);
}

void main() {
    uint lanes = min(counters.organ_jobs, plant_frame.job_capacity) * JOB_ORGANS;
    for (uint lane = gl_GlobalInvocationID.x; lane < lanes; lane += gl_NumWorkGroups.x * PLACE_GROUP) {
        uvec2 job = organ_jobs[lane / JOB_ORGANS];
        if (lane % JOB_ORGANS >= job.x >> PLANT_INDEX_BITS) continue;
        expand(bitfieldExtract(job.x, 0, int(PLANT_INDEX_BITS)), bitfieldExtract(job.y, 0, int(CUT_SHIFT)) + lane % JOB_ORGANS, job.y >> CUT_SHIFT);
    }
}
