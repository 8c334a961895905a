#version 460
// Makes meshes of organs that hold from every side: a lane takes an organ. What the rasterisers cut out
// of a strip, or turn to the eye, is given a shape of the same mean projected area.

#include "export/shared.glsl"
#include "plants/surface.glsl"
#include "terrain/ground.glsl"

layout(local_size_x = PLACE_GROUP) in;

layout(binding = BIND_EXPORTED_ORGANS) readonly buffer ExportedOrgans { ExportedOrgan exported_organs[]; };
layout(binding = BIND_EXPORTED_VERTICES) writeonly buffer ExportedVertices { ExportedVertex exported_vertices[]; };
layout(push_constant) uniform Batch { uint organ_count; };

// Whether the file has the parts' textures, which then give outlines and veins.
layout(constant_id = 4) const bool IS_TEXTURED = false;

// Surfaces are filtered as for an organ this wide, which shows all its detail.
const float WIDTH_PX = 12.0;

// The stretch from 0 to 1 that is nearer to one of `steps + 1` even stops than to any other.
vec2 nearest_to(uint stop, uint steps) { return clamp((float(stop) + vec2(-0.5, 0.5)) / float(steps), 0.0, 1.0); }

// The share of a cut leaf's width that its outline fills, over a stretch of it.
float outline_share(OrganShape shape, vec2 stretch) {
    const uvec2 TAPS = uvec2(16u, 4u);
    if (IS_TEXTURED || (shape.organ.part & PART_IS_CUT) == 0u) return 1.0;
    float mip = log2(float(textureSize(part_textures, 0).x) / float(2u * TAPS.x));
    float sum = 0.0;
    for (uint tap = 0u; tap < TAPS.x * TAPS.y; tap++) {
        vec2 at = (vec2(tap % TAPS.x, tap / TAPS.x) + 0.5) / vec2(TAPS);
        sum += textureLod(part_textures, vec3(at.x, within(organ_span(shape.organ), within(stretch, at.y)), organ_layer(shape.organ)), mip).a;
    }
    return sum / float(TAPS.x * TAPS.y);
}

// A bead's radius, and its height above its middle, at one of `segments + 1` rings.
vec2 bead_ring(OrganShape shape, float length_m, uint ring, uint segments) {
    float t = 0.5 - 0.5 * cos(PI * float(ring) / float(segments));
    return vec2(ring % segments == 0u ? 0.0 : shape.half_width_m * bead_half_width(pointedness(shape.organ), t), length_m * (t - 0.5));
}

float bead_area(OrganShape shape, float length_m, uint segments, uint sides) {
    vec2 half_turn = unit_at(PI / float(sides));
    float area = 0.0;
    for (uint ring = 0u; ring < segments; ring++) {
        vec2 low = bead_ring(shape, length_m, ring, segments), high = bead_ring(shape, length_m, ring + 1u, segments);
        area += float(sides) * half_turn.y * (low.x + high.x) * length((high - low) * vec2(half_turn.x, 1.0));
    }
    return area;
}

// A unit vector square to an organ's axis, a share of a turn round it.
vec3 round_axis(OrganShape shape, vec3 axis, float turn) {
    vec3 back = direction_of(cross(axis, turned(shape.stance, shape.organ.side)));
    vec2 way = unit_at(TAU * turn);
    return cross(back, axis) * way.x + back * way.y;
}

// A convex body's mean projected area is a quarter of its surface (Cauchy's formula), so stems and
// beads are enlarged until their facets have the area of the round thing.
vec3 vertex_position(OrganShape shape, ExportedOrgan grid, uint ring, uint column, float outline) {
    const uint SMOOTH = 12u;
    uint form = organ_form(shape.organ);
    float sides = float(grid.row_vertices);
    if (form == FORM_BEAD) {
        vec3 base = leaned_point(shape.stance, organ_center(shape, 0.0));
        vec3 axis = leaned_point(shape.stance, organ_center(shape, 1.0)) - base;
        float gain = sqrt(bead_area(shape, length(axis), SMOOTH, 2u * SMOOTH) / (bead_area(shape, length(axis), grid.segments, grid.row_vertices) + 1e-20));
        vec2 at_m = gain * bead_ring(shape, length(axis), ring, grid.segments);
        return base + 0.5 * axis + direction_of(axis) * at_m.y + round_axis(shape, direction_of(axis), float(column) / sides) * at_m.x;
    }
    OrganRow row = organ_row(shape, float(ring) / float(grid.segments));
    if (form == FORM_LEAF) return row_point(row, outline * column_across(column, grid.row_vertices - 1u));
    return row.center + round_axis(shape, row.tangent, float(column) / sides) * (length(row.half_side) * PI / (sides * sin(PI / sides)));
}

// The mean surface of a patch of an organ, so that a vein or a brown tip on a vertex counts only for its area.
ExportedVertex mean_surface(Plant plant, OrganShape shape, vec3 tint, vec2 stretch, vec2 across) {
    const uint TAPS = 5u;
    const float GOLDEN = 0.618034;
    vec4 reflected = vec4(0.0), passed = vec4(0.0);
    for (uint tap = 0u; tap < TAPS; tap++) {
        float t = within(stretch, (float(tap) + 0.5) / float(TAPS));
        OrganRow row = organ_row(shape, t);
        OrganPoint point = OrganPoint(t, within(across, fract(GOLDEN * float(tap) + 7.0 * shape.organ.rank)), row, row.tangent);
        OrganBuild build;
        Surface surface = organ_surface(plant, shape, point, row_point(row, point.across), build);
        color_organ(surface, build, plant, shape, point, tint);
        float weight = length(row.half_side) + 1e-9;
        reflected += vec4(surface.albedo, 1.0) * weight;
        passed += vec4(surface.transmittance, surface.gloss) * weight;
    }
    return ExportedVertex(vec3(0.0), 0.0, max(reflected.rgb / reflected.w, 0.0), 0.0, max(passed.rgb / reflected.w, 0.0), passed.w / reflected.w);
}

void main() {
    if (gl_GlobalInvocationID.x >= organ_count) return;
    ExportedOrgan grid = exported_organs[gl_GlobalInvocationID.x];
    Plant plant = unpack_plant(plants[grid.plant]);
    OrganShape shape = shape_of(plant, organs[grid.organ], grid.segments);
    shape.width_px = IS_TEXTURED ? CARVED_PX.x : WIDTH_PX;
    vec3 tint = ground_tint(shape.middle.xz, Lod(0, 0.0)).rgb;
    bool is_leaf = organ_form(shape.organ) == FORM_LEAF;
    uint columns = grid.row_vertices - uint(is_leaf);
    for (uint index = 0u; index < (grid.segments + 1u) * grid.row_vertices; index++) {
        uint ring = index / grid.row_vertices, column = index % grid.row_vertices;
        vec2 stretch = nearest_to(ring, grid.segments);
        float outline = outline_share(shape, stretch);
        vec2 across = is_leaf ? outline * (2.0 * nearest_to(column, columns) - 1.0) : vec2(-1.0, 1.0);
        ExportedVertex vertex = mean_surface(plant, shape, tint, stretch, across);
        vertex.position = vertex_position(shape, grid, ring, column, outline) + vec3(frame.origin);
        vertex.along = within(organ_span(shape.organ), float(ring) / float(grid.segments));
        vertex.across = float(column) / float(columns);
        exported_vertices[grid.first_vertex + index] = vertex;
    }
}
