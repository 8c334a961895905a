// The shape of a blade: a strip of rows along a cubic Bezier. Both rasterisers and the shading call
// these functions and no others, which is why the hand-over between them cannot be seen.
//
// A strip has 8 rows (15 vertices, the tip being one) or 4 (7 vertices). A row's place is `t`:
//   a leaf     0 at the root to 1 at the tip
//   a fold     -1 at one leaf's tip, through the shared root, to 1 at the other's
//   a stalk    0 to 1 up the stem, then 1 to 2 along the head
#ifndef GRASS_STRIP
#define GRASS_STRIP

#include "grass/blade.glsl"
#include "lib/bezier.glsl"

// Seen edge-on, a blade is turned until it shows this share of its width.
const float LEAST_FACE = 0.45;
// A stem's width, as a share of a leaf's.
const float STEM_WIDTH = 0.3;
// The most that anything leans at its root, in radians: just short of level, so it stays out of the ground.
const float MAX_ROOT_LEAN = 1.5;

// A curve's length is only approximate, so bounds are this many times larger.
const float LENGTH_MARGIN = 1.2;

struct Strip {
    vec3 root;
    Bezier curve;
    vec3 true_side;  // unit, across the blade
    vec3 side;       // the same, thickened towards the view
    vec3 head_side;  // heads always face the eye
    vec3 head_axis;
    float half_width_m;
    float taper;
    float uncut;
    float head_length;
    float head_width;
    float morph;
    bool folds;
    uint head_kind;
};

// 0 for the 15-vertex shape, and 1 once it has become the 7-vertex one.
float strip_morph(float height_m, float distance_m) {
    const float MORPH_START = 1.6;  // as a multiple of `curve_px`; more is gentler, but keeps more blades near
    return fade_out(1.0, MORPH_START, height_m * frame.focal_px / (distance_m * grass_frame.curve_px));
}

// The unit vector that leans from upright by `lean` (radians along X and Z), at most by `limit`.
vec3 leaning(vec2 lean, float limit) {
    float angle = length(lean) + 1e-6;
    vec2 turned = unit_at(min(angle, limit));
    return vec3(lean.x * turned.y / angle, turned.x, lean.y * turned.y / angle);
}

// Carries a level vector along with the rotation that takes upright to `axis`.
vec3 carried(vec2 level, vec3 axis) {
    return level_vector(level) - (axis + UP) * (dot(level, axis.xz) / (1.0 + axis.y));
}

// How flat a push lays a blade: a light one curls the top, a heavy one presses it from the root.
float flatness(vec2 push) {
    const vec2 PRESSING_PUSH = vec2(0.75, 1.45);  // radians; ends at the lean of wholly trampled grass
    return smoothstep(PRESSING_PUSH.x, PRESSING_PUSH.y, length(push));
}

// A push swings a blade round like a vane, so that in a gust whole drifts face one way and catch
// the light together. The result is shorter than 1 while the blade is part way round.
vec2 streamed(vec2 facing, vec2 push) {
    const float SWING_PER_RADIAN = 0.95;
    const float MAX_SWING = 0.7;  // short of 1, so that blades in a gale still differ
    return mix(facing, direction_of(push), min(SWING_PER_RADIAN * length(push), MAX_SWING));
}

// The directions of the control polygon's legs. Bending by turning legs, rather than by moving
// points, is what keeps a blade's length.
Bezier blade_legs(vec2 facing, float tilt, float bend, float side_curve, vec2 push) {
    // The share of the push that each leg takes, from the root up.
    const vec3 CURLED_SHARES = vec3(0.25, 0.75, 0.9), PRESSED_SHARES = vec3(0.85, 1.0, 1.0);
    // The share of its own pose that a pressed blade loses.
    const float POSE_LOSS = 0.8;
    // The middle leg takes little of the bend and the side curve, so a blade curves most near its tip.
    const float MIDDLE_BEND = 0.3, MIDDLE_SIDE_CURVE = 0.25;
    // Radians from upright. A free tip may hang down and the middle just droop, but a pressed blade stops at level.
    const float MAX_TIP_LEAN = 2.7, MAX_MIDDLE_LEAN = 1.75, MAX_PRESSED_LEAN = 1.55;

    float pressed = flatness(push);
    vec3 pushed = mix(CURLED_SHARES, PRESSED_SHARES, pressed);
    vec2 forward = facing * (1.0 - POSE_LOSS * pressed);
    vec2 sideways = perpendicular(forward) * side_curve;
    float limit = mix(MAX_TIP_LEAN, MAX_PRESSED_LEAN, pressed);
    return Bezier(leaning(forward * tilt + push * pushed.x, MAX_ROOT_LEAN),
                  leaning(forward * (tilt + MIDDLE_BEND * bend) + MIDDLE_SIDE_CURVE * sideways + push * pushed.y,
                          min(limit, MAX_MIDDLE_LEAN)),
                  leaning(forward * (tilt + bend) + sideways + push * pushed.z, limit));
}

// `twin` asks for the second leaf of a fold, which leans the other way.
Strip make_strip(Blade blade, vec2 push, float scale, vec3 lod_eye, bool twin) {
    // Multiples of the first leaf's, so that the two do not mirror each other.
    const float TWIN_LENGTH = 0.85, TWIN_SIDE_CURVE = -2.0;
    uint kind = blade.species;
    vec2 facing = streamed(unit_at(blade.facing), push);
    Bezier legs = twin ? blade_legs(-facing, blade.tilt, blade.bend, TWIN_SIDE_CURVE * blade.side_curve, push)
                       : blade_legs(facing, blade.tilt, blade.bend, blade.side_curve, push);
    Strip strip;
    strip.root = blade.root;
    // Pressed blades follow the slope, instead of going into it.
    const float STEEPEST_COSINE = 0.6;  // bounds the slope, which has no limit on a cliff
    vec2 rise = blade.ground_normal.xz * (-flatness(push) / max(blade.ground_normal.y, STEEPEST_COSINE));
    Bezier laid = Bezier(legs.a + UP * dot(rise, legs.a.xz), legs.b + UP * dot(rise, legs.b.xz), legs.c + UP * dot(rise, legs.c.xz));
    strip.curve = bezier_of_length(laid, blade.height_m * scale * (twin ? TWIN_LENGTH : 1.0));

    vec3 view = direction_of(blade.root + strip.curve.a - lod_eye);
    vec3 across_view = direction_of(cross(legs.b, view));
    strip.true_side = carried(perpendicular(direction_of(facing)), legs.b);
    float face = dot(strip.true_side, across_view);
    strip.side = strip.true_side + across_view * (max(LEAST_FACE - abs(face), 0.0) * (face < 0.0 ? -1.0 : 1.0));

    strip.half_width_m = 0.5 * blade.width_m;
    strip.taper = species[kind].taper;
    strip.uncut = blade.uncut;
    strip.morph = strip_morph(blade.height_m * scale, distance(blade.root, lod_eye));
    strip.folds = species[kind].folds != 0u;
    strip.head_kind = blade.is_stalk ? species[kind].head_kind : HEAD_NONE;
    strip.head_length = 0.0;
    strip.head_width = 0.0;
    strip.head_side = strip.side;
    strip.head_axis = vec3(0.0);
    if (strip.head_kind != HEAD_NONE) {
        strip.head_length = species[kind].head_length;
        strip.head_width = species[kind].head_width;
        view = direction_of(blade.root + bezier_point(strip.curve, 1.0) - lod_eye);
        vec3 axis = direction_of(bezier_tangent(strip.curve, 1.0 - 0.5 * strip.head_length));
        strip.head_side = direction_of(cross(axis, view));
        strip.side = strip.head_side;
        // A flower is a disc across its stem, foreshortened but never seen as a mere line.
        const float LEAST_OPENNESS = 0.55;
        float openness = mix(LEAST_OPENNESS, 1.0, abs(dot(axis, view)));
        strip.head_axis = cross(view, strip.head_side) * (strip.head_length * blade.height_m * scale * openness);
    }
    return strip;
}

Strip make_strip(Blade blade, bool twin) { return make_strip(blade, blade.push, 1.0, frame.lod_eye, twin); }

// Row k of the 7-vertex shape. Rows crowd towards the tip, where the curve is tightest.
float far_row(Strip strip, uint row) {
    const vec4 FOLD_T = vec4(-1.0, 0.0, 0.55, 1.0);
    const vec4 STALK_T = vec4(0.0, 1.0, 1.5, 2.0);
    const vec4 LEAF_T = vec4(0.0, 0.48, 0.8, 1.0);
    return (strip.folds ? FOLD_T : strip.head_kind != HEAD_NONE ? STALK_T : LEAF_T)[row];
}

// Row k of the 15-vertex shape. Morphing slides the rows along the curve until they meet in pairs.
float near_row(Strip strip, uint row) {
    const mat2x4 FOLD_T = mat2x4(-1.0, -0.72, -0.38, 0.0, 0.32, 0.6, 0.82, 1.0);
    const mat2x4 STALK_T = mat2x4(0.0, 0.45, 0.78, 1.0, 1.15, 1.5, 1.85, 2.0);
    const mat2x4 LEAF_T = mat2x4(0.0, 0.22, 0.41, 0.57, 0.7, 0.81, 0.91, 1.0);
    mat2x4 rows = strip.folds ? FOLD_T : strip.head_kind != HEAD_NONE ? STALK_T : LEAF_T;
    return mix(rows[row >> 2][row & 3u], far_row(strip, row >> 1), strip.morph);
}

// Whether a row of the 15-vertex shape belongs to a fold's second leaf.
bool is_twin_row(Blade blade, uint row) { return species[blade.species].folds != 0u && row < 3u; }

struct Row {
    vec3 center;
    vec3 half_side;
    float along;       // the Bezier's parameter
    float half_width;  // as a share of the leaf's or the head's widest
};

Row strip_row(Strip strip, float t) {
    Row row;
    // A strip ends in one vertex, so the last two rows of a cut one meet, and leave it blunt.
    row.along = strip.uncut < 1.0 ? min(abs(t) / 0.8, 1.0) : abs(t);
    if (strip.head_kind == HEAD_NONE) {
        // Narrow at the sheath, widest a third of the way up, then drawn to a point.
        const float SHEATH_WIDTH = 0.6;  // as a share of the widest
        // Widths gained over a whole length: up from the sheath, and back from a blunt or a fully tapered tip.
        const float SHEATH_SLOPE = 1.4, BLUNT_SLOPE = 8.0, TAPERED_SLOPE = 1.3;
        float to_tip = 1.0 - row.along * strip.uncut;
        row.half_width = min(SHEATH_WIDTH + SHEATH_SLOPE * row.along, 1.0)
                       * mix(min(BLUNT_SLOPE * to_tip, 1.0), min(TAPERED_SLOPE * to_tip, 1.0), strip.taper);
        row.half_side = strip.side * (strip.half_width_m * row.half_width);
        row.center = strip.root + bezier_point(strip.curve, row.along);
        return row;
    }
    float stem = min(t, 1.0) * (1.0 - strip.head_length);
    float head = max(t - 1.0, 0.0);
    row.along = stem + head * strip.head_length;
    row.half_width = max(2.0 * sqrt(max(head * (1.0 - head), 0.0)), step(head, 0.5) * STEM_WIDTH / strip.head_width);
    row.half_side = strip.head_side * (strip.half_width_m * strip.head_width * row.half_width);
    row.center = strip.root + (strip.head_kind == HEAD_FLOWER ? bezier_point(strip.curve, stem) + strip.head_axis * head
                                                              : bezier_point(strip.curve, row.along));
    return row;
}

// Coordinates for `head.glsl`: across from -1 to 1, and along the head from 0 to 1 (below it, less).
vec2 head_uv(Row row, float t, float edge) { return vec2(edge * row.half_width, t - 1.0); }

#endif
