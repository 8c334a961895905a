// The shape of an organ: a grid of rows along its Bezier. Both rasterisers, the shadow maps and the
// shading call these functions and no others.
#ifndef PLANTS_ORGAN
#define PLANTS_ORGAN

#include "lib/wind.glsl"
#include "plants/detail.glsl"

layout(binding = BIND_ORGANS) readonly buffer Organs { Organ organs[]; };
layout(binding = BIND_PART_TEXTURES) uniform sampler2DArray part_textures;

// One organ of one plant, as a bin holds it.
struct OrganInstance {
    uint plant;
    uint organ;
    uint segments;
    uint columns;  // 1, or even
    uint cascade;  // of a caster
    uint cut;      // the byte of that name, whose places lie along the organ
};

uvec2 pack_instance(OrganInstance it) {
    uint grid = (it.segments - 1u) | it.columns / 2u << 5 | it.cascade << 7;
    return uvec2(it.plant | grid << PLANT_INDEX_BITS, it.organ | it.cut << CUT_SHIFT);
}

OrganInstance unpack_instance(uvec2 words) {
    uint grid = words.x >> PLANT_INDEX_BITS;
    return OrganInstance(bitfieldExtract(words.x, 0, int(PLANT_INDEX_BITS)), bitfieldExtract(words.y, 0, int(CUT_SHIFT)),
                         (grid & 31u) + 1u, max(2u * (grid >> 5 & 3u), 1u), grid >> 7, words.y >> CUT_SHIFT);
}

uint organ_id(uint index, uint segment) { return KIND_PLANT << ID_KIND_SHIFT | segment << ORGAN_INDEX_BITS | index; }
uint organ_id_index(uint id) { return bitfieldExtract(id, 0, int(ORGAN_INDEX_BITS)); }
uint organ_id_segment(uint id) { return bitfieldExtract(id, int(ORGAN_INDEX_BITS), int(ID_KIND_SHIFT - ORGAN_INDEX_BITS)); }

// The bins share their regions as the blades' do, and the casters have a third.
uint instance_index(uint bin, uint place) {
    if (bin < BIN_LARGE_CASTERS) return bin_index(bin, place, plant_frame.near_capacity, plant_frame.far_capacity);
    return bin_index(bin, place, plant_frame.near_capacity + plant_frame.far_capacity, plant_frame.caster_capacity);
}

uint instance_capacity(uint bin) {
    return bin < BIN_FAR_HARDWARE ? plant_frame.near_capacity : bin < BIN_LARGE_CASTERS ? plant_frame.far_capacity : plant_frame.caster_capacity;
}

uint organ_lanes(uint bin) { return bin < BIN_FAR_HARDWARE || bin == BIN_LARGE_CASTERS ? NEAR_ORGAN_LANES : 1u; }

uint organ_form(Organ organ) { return bitfieldExtract(organ.part, int(PART_FORM_SHIFT), 2); }
float organ_trait(Organ organ, int byte) { return float(bitfieldExtract(organ.traits, 8 * byte, 8)) / 255.0; }
float organ_fill(Organ organ) { return organ_trait(organ, 0); }
float organ_taper(Organ organ) { return (organ.part & PART_IS_CUT) != 0u ? 0.0 : organ_trait(organ, 1); }
float organ_ruffle(Organ organ) { return organ_trait(organ, 2); }
float organ_age(Organ organ) { return organ.traits >> 24 == 255u ? 1.0 : organ_trait(organ, 3); }
vec2 organ_span(Organ organ) { return unpackUnorm2x16(organ.span); }
float organ_layer(Organ organ) { return float(bitfieldExtract(organ.part, int(PART_INDEX_BITS), int(PART_INDEX_BITS))); }

struct OrganShape {
    Organ organ;
    Stance stance;
    vec3 base;  // these two are `turned`, as it is lengthened and as it flutters
    Bezier curve;
    vec3 middle;
    float distance_m;  // from the eye to its middle
    uint segments;  // these two are as an instance's
    uint cut;
    float half_width_m;  // as it is drawn
    float length_gain;
    float width_px;      // as it truly is
    float carved;        // from 0 where it is a plain strip to 1 where its outline is cut in full
    float relief;        // from 0 where it is flat to 1 where it is folded in full
    vec3 aim;            // what a leaf's width lies along before it twists, or the unit vector that a stem or a bead faces
};

// Outlines and folds come in over these widths.
const vec2 CARVED_PX = vec2(2.0, 4.5);
const vec2 RELIEF_PX = vec2(2.5, 5.0);

// Organs narrow to nothing this near the eye, where a lens would blur them away.
const vec2 LENS_M = vec2(0.05, 0.16);

// Leaves quiver on their own, about this many times a second, by this share of their length.
vec3 flutter_of(Plant plant, Organ organ, Wind wind) {
    const vec2 FLUTTER_HZ = vec2(1.5, 3.5);
    const float FLUTTER = 0.09;
    if ((organ.part & PART_FLUTTERS) == 0u) return vec3(0.0);
    float phase = wind_phase(wind, within(FLUTTER_HZ, fract(17.0 * organ.rank)), plant.facing + 31.0 * organ.rank);
    return vec3(0.7, 0.5, 0.5) * (sin(phase) * FLUTTER * plant.wind_strength * organ.length_m);
}

// A leaf browns from its tip as it ages, and at once where it was torn.
float browned_share(Organ organ, float age) {
    const float ONSET = 0.24, PER_AGE = 0.5, TORN = 0.05;
    return max(PER_AGE * (age - ONSET), (organ.part & PART_IS_TORN) != 0u ? TORN : 0.0);
}

OrganShape shape_of(Plant plant, Organ organ, uint segments) {
    OrganShape shape;
    shape.organ = organ;
    shape.stance = stance_of(plant, plant.push);
    shape.middle = posed_point(shape.stance, organ.base + bezier_point(Bezier(organ.a, organ.b, organ.c), 0.5));
    vec3 to_eye = frame.lod_eye - shape.middle;
    shape.distance_m = length(to_eye) + 1e-4;
    shape.aim = organ_form(organ) == FORM_LEAF ? turned(shape.stance, organ.side) : to_eye / shape.distance_m;
    vec2 gains = organ_gains(plant, organ, organ_fill(organ), shape.distance_m);
    shape.segments = segments;
    shape.cut = 0u;
    shape.width_px = 2.0 * organ.half_width_m * plant.scale * frame.focal_px / shape.distance_m;
    shape.relief = ramp(RELIEF_PX.x, RELIEF_PX.y, shape.width_px);
    shape.half_width_m = organ.half_width_m * plant.scale * gains.x * smoothstep(LENS_M.x, LENS_M.y, shape.distance_m);
    shape.carved = 0.0;
    if ((organ.part & PART_IS_CUT) != 0u) {
        // Uncut, a strip as wide as its outline's mean width covers as much.
        shape.carved = ramp(CARVED_PX.x, CARVED_PX.y, shape.width_px);
        shape.half_width_m *= mix(organ_fill(organ), 1.0, shape.carved);
    }
    shape.length_gain = gains.y;

    // It lengthens about its middle, and flutter grows with the square of the way along its outline.
    vec3 longer = (organ.a + organ.b + organ.c) * (gains.y - 1.0), flutter = flutter_of(plant, organ, frame.wind);
    vec2 span = organ_span(organ);
    float run = span.y - span.x;
    vec3 first = (longer + flutter * (2.0 * span.x * run)) / 3.0, more = flutter * (run * run / 3.0);
    shape.base = turned(shape.stance, organ.base - 0.5 * longer + flutter * square(span.x));
    shape.curve = Bezier(turned(shape.stance, organ.a + first), turned(shape.stance, organ.b + first + more), turned(shape.stance, organ.c + first + 2.0 * more));
    return shape;
}

float drawn_length_m(Plant plant, OrganShape shape) { return shape.organ.length_m * (organ_span(shape.organ).y - organ_span(shape.organ).x) * plant.scale * shape.length_gain; }

vec4 organ_sphere(Plant plant, OrganShape shape) {
    // The reach of an organ from its middle, as a share of its length, with room for the warp.
    const float REACH = 0.65;
    return vec4(shape.middle, REACH * drawn_length_m(plant, shape) * max(plant.stretch, 1.0) + 2.0 * shape.half_width_m);
}

// The stretch of its curve that a cut has left.
vec2 piece_of(OrganShape shape) {
    float t = float(shape.cut & CUT_PLACES) / float(CUT_PLACES);
    return shape.cut == 0u || shape.cut >= CUT_KEEPS_TOP ? vec2(t, 1.0) : vec2(0.0, t);
}

OrganShape shape_of(Plant plant, OrganInstance instance) {
    OrganShape shape = shape_of(plant, organs[instance.organ], instance.segments);
    shape.cut = instance.cut;
    return shape;
}

float from_tip(OrganShape shape, float along) { return ((shape.organ.part & PART_IS_TORN) != 0u ? organ_span(shape.organ).y : 1.0) - along; }

// A cross-section. The point at `across`, from -1 to 1, is `row_point`.
struct OrganRow {
    vec3 center;
    vec3 half_side;
    vec2 lifts_m;  // how far its edges are raised from its midrib, and how much more the right one is and less the left
    vec3 tangent;  // unit
    float along;   // on the whole outline
};

vec3 organ_center(OrganShape shape, float t) { return shape.base + bezier_point(shape.curve, t); }

// A bead is drawn as the rectangle round its ellipse, set forward to about its surface.
OrganRow bead_row(OrganShape shape, float t) {
    const float FORWARD = 0.6;
    vec3 base = leaned_point(shape.stance, organ_center(shape, 0.0));
    vec3 half_axis = 0.5 * (leaned_point(shape.stance, organ_center(shape, 1.0)) - base);
    float end_on = dot(direction_of(half_axis), shape.aim);
    vec3 side = direction_of(cross(half_axis, shape.aim));
    vec3 up = cross(shape.aim, side);
    vec2 radii_m = vec2(length(half_axis), shape.half_width_m);
    float half_height_m = sqrt(mix(square(radii_m.x), square(radii_m.y), square(end_on)));
    vec3 center = base + half_axis + shape.aim * (FORWARD * mix(radii_m.y, radii_m.x, square(end_on)));
    return OrganRow(center + up * (half_height_m * (2.0 * t - 1.0)), side * radii_m.y, vec2(0.0), up, t);
}

// Of a leaf or a stem.
OrganRow strip_row(OrganShape shape, float t) {
    // The step over which the tangent is carried through the plant's warp, as a share of a leg.
    const float STEP = 0.1;
    // A strap starts at this share of its width, and has it all by this far along.
    const vec2 SHEATH = vec2(0.65, 0.25);
    // The waves along a ruffled edge, and their height as a share of the half width.
    const float RUFFLE_WAVES = 2.7;
    const float RUFFLE_HEIGHT = 0.55;
    const float SHRIVEL = 0.45;
    t = within(piece_of(shape), t);
    OrganRow row;
    row.along = within(organ_span(shape.organ), t);
    vec3 point = organ_center(shape, t);
    row.center = leaned_point(shape.stance, point);
    vec3 ahead = point + STEP * bezier_tangent(shape.curve, t);
    Stance at_origin = shape.stance;
    at_origin.root = vec3(0.0);
    row.tangent = normalize(leaned_point(at_origin, ahead) - leaned_point(at_origin, point) + 1e-12);

    float taper = organ_taper(shape.organ);
    // A few segments cannot follow a taper, and a blunt tip makes up the area that they would lose.
    float to_tip = saturate((max(1.0 - row.along, 0.5 * taper / float(shape.segments * shape.segments)) + 1e-6) / (taper + 1e-6));
    float half_width_m = shape.half_width_m * to_tip * (1.5 - 0.5 * to_tip);
    row.lifts_m = vec2(0.0);
    vec3 back = direction_of(cross(row.tangent, shape.aim));
    row.half_side = back * half_width_m;
    if (organ_form(shape.organ) == FORM_LEAF) {
        if (taper > 0.0) half_width_m *= mix(SHEATH.x, 1.0, ramp(0.0, SHEATH.y, row.along));
        // What has browned has shrivelled too.
        float browned = (shape.organ.part & PART_IS_CUT) == 0u ? browned_share(shape.organ, organ_age(shape.organ)) : 0.0;
        half_width_m *= 1.0 - SHRIVEL * shape.relief * saturate((browned - from_tip(shape, row.along)) / (browned + 1e-6));
        vec2 twist = unit_at(within(unpackHalf2x16(shape.organ.twist), t));
        vec2 fold = unit_at(shape.organ.fold * shape.relief) * half_width_m;
        row.half_side = (cross(back, row.tangent) * twist.x + back * twist.y) * fold.x;
        row.lifts_m.x = fold.y;
        if (organ_ruffle(shape.organ) * shape.relief > 0.0) {
            vec2 waves = sin(TAU * (RUFFLE_WAVES * vec2(1.0, 0.7) * row.along + vec2(23.0, 41.0) * shape.organ.rank));
            row.lifts_m += waves * (RUFFLE_HEIGHT * organ_ruffle(shape.organ) * shape.relief * half_width_m);
        }
    }
    return row;
}

// No early return: in a caller's loop, a compiler would carry the last result round in registers.
OrganRow organ_row(OrganShape shape, float t) { return organ_form(shape.organ) == FORM_BEAD ? bead_row(shape, t) : strip_row(shape, t); }

// The section is a V at the midrib that rounds into a trough.
float trough(float across) { return abs(across) * (0.35 + 0.65 * abs(across)); }

vec3 row_face(OrganRow row) { return direction_of(cross(row.tangent, row.half_side)); }
float edge_lift_m(OrganRow row, float across) { return row.lifts_m.x + row.lifts_m.y * sign(across); }

vec3 row_point(OrganRow row, float across) { return row.center + row.half_side * across + row_face(row) * (edge_lift_m(row, across) * trough(across)); }

float column_across(uint column, uint columns) { return 2.0 * float(column) / float(columns) - 1.0; }

#endif
