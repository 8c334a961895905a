// Rebuilds the surface of a blade or a card from its id and the point that was hit.
#ifndef GRASS_BLADE_SURFACE
#define GRASS_BLADE_SURFACE

#include "grass/card.glsl"
#include "grass/head.glsl"
#include "grass/records.glsl"
#include "grass/wet.glsl"
#include "lib/outline.glsl"
#include "lib/surface.glsl"
#include "terrain/ground.glsl"

// How far the normal turns at a blade's edge, in radians, to round the flat strip.
const float ROUNDING = 0.5;

// A point on a strip, and the same point last frame.
struct StripPoint {
    float t;
    float edge;  // from -1 to 1 across
    Row row;
    vec3 run;  // along its segment
    vec3 moved;
};

// The two rows of a segment are evaluated as the rasterisers did, and the hit is placed between them.
StripPoint find_on_strip(Blade blade, uint segment, vec3 position, out Strip strip) {
    // Last frame's strip has its own push, size and morph, so the motion includes them all.
    strip = make_strip(blade, blade.previous_push, blade.previous_scale, frame.previous_lod_eye, is_twin_row(blade, segment));
    Row was_low = strip_row(strip, near_row(strip, segment)), was_high = strip_row(strip, near_row(strip, segment + 1u));
    strip = make_strip(blade, is_twin_row(blade, segment));
    vec2 t = vec2(near_row(strip, segment), near_row(strip, segment + 1u));
    Row low = strip_row(strip, t.x);
    Row high = strip_row(strip, t.y);

    // Solve position = low + run * along + side * across, in the least-squares sense.
    vec3 run = high.center - low.center;
    vec3 side = direction_of(low.half_side + high.half_side);
    vec3 square_run = run - side * dot(run, side);
    float along = saturate(dot(position - low.center, square_run) / (dot(square_run, square_run) + 1e-12));
    StripPoint point;
    point.run = run;
    point.t = within(t, along);
    point.row = Row(low.center + run * along, mix(low.half_side, high.half_side, along),
                    mix(low.along, high.along, along), mix(low.half_width, high.half_width, along));
    point.edge = clamp(dot(position - point.row.center, side) / (length(point.row.half_side) + 1e-7), -1.0, 1.0);
    point.moved = point.row.center - mix(was_low.center, was_high.center, along)
                + (point.row.half_side - mix(was_low.half_side, was_high.half_side, along)) * point.edge;
    return point;
}

void apply_head(inout Surface surface, Blade blade, Strip strip, StripPoint point, vec3 to_eye, float resolved) {
    // Heads differ in brightness, about a mean of 1.
    const float DARKEST = 0.85, BRIGHTNESS_SPREAD = 0.3;
    // How deep among the other heads the youngest, and so shortest, lies.
    const float YOUNGEST_SUNK = 0.6;
    // How much deeper a head's foot lies than its top.
    const float FOOT_SUNK = 0.5;
    HeadPoint head = head_point(strip.head_kind, head_uv(point.row, point.t, point.edge), blade.hash);
    uint kind = blade.species;
    vec3 bulge = (strip.head_side * head.bulge.x + cross(strip.head_side, to_eye) * head.bulge.y) * resolved;
    surface.normal = head_normal(to_eye, bulge);
    surface.albedo = mix(species[kind].head_color, species[kind].head_core_color, mix(HEAD_MEAN_CORE, head.core, resolved))
                   * (mix(HEAD_MEAN_SHADE, head.shade, resolved) * (DARKEST + BRIGHTNESS_SPREAD * blade.hash));
    surface.occlusion = head_occlusion(species[kind].head_area, YOUNGEST_SUNK * (1.0 - blade.age) + FOOT_SUNK * (2.0 - point.t));
    surface.transmittance = surface.albedo * HEAD_TRANSLUCENCY;
}

// `is_head` says that `head_response` should light it.
Surface blade_surface(uint id, vec3 position, out bool is_head) {
    Blade blade = load_blade(id_index(id));
    uint kind = blade.species;
    Strip strip;
    StripPoint point = find_on_strip(blade, id_part(id), position, strip);

    vec3 to_eye = direction_to_viewer(position);
    float footprint_m = footprint_at(position);
    vec3 above_root = position - blade.root;
    Surface surface = plain_surface(position, UP, max(dot(above_root, blade.ground_normal) / blade.ground_normal.y, 0.0));
    surface.previous_position -= point.moved + blade.flown_m;
    is_head = point.t > 1.0;
    if (is_head) {
        // Grains and petals fade in over these widths of the head, below which they would alias.
        const vec2 HEAD_DETAIL_PX = vec2(2.0, 6.0);
        apply_head(surface, blade, strip, point, to_eye,
                   smoothstep(HEAD_DETAIL_PX.x, HEAD_DETAIL_PX.y, blade.width_m * strip.head_width / footprint_m));
        return surface;
    }

    if (frame.has_fine_detail != 0u) surface.outline = strip_outline(position, point.row.center, point.row.half_side, point.run);

    // Detail across the blade goes when it is too narrow to show it; then its own normal and gloss go.
    const vec2 RIBS_PX = vec2(8.0, 20.0), DETAIL_PX = vec2(2.5, 9.0), DISTANT_PX = vec2(0.4, 2.5);
    float width_px = within(species[kind].width_m, 0.5) / footprint_m;
    float resolved = smoothstep(DETAIL_PX.x, DETAIL_PX.y, width_px);
    float distant = fade_out(DISTANT_PX.x, DISTANT_PX.y, width_px);
    float along = point.row.along;
    float across = abs(point.edge);

    // The spread, in about radians, of the normal's twist at the tip, so that highlights differ between blades.
    const float TWIST_SPREAD = 1.4;
    // A pull towards the eye offsets the rounding, which can turn the normal of an edge-on blade away from it.
    const float EYE_BIAS = 0.1;
    vec3 tangent = direction_of(bezier_tangent(strip.curve, along));
    vec3 normal = direction_of(cross(strip.true_side, tangent));
    normal = dot(normal, to_eye) < 0.0 ? -normal : normal;
    float twist = (blade.hash - 0.5) * TWIST_SPREAD * along * (1.0 - distant);
    normal = normalize(normal + strip.true_side * (ROUNDING * point.edge * resolved + twist) + to_eye * EYE_BIAS);
    surface.normal = distant_normal(normal, blade.ground_normal, distant);

    // How dead a stalk is at its top, and how far a distant blade goes to its species' mean, to calm the speckle.
    const float STALK_STRAW = 0.5, STRAW_AVERAGING = 0.6;
    // Two independent draws from the blade's six bits would be too coarse, so straw borrows its facing.
    const float FACING_SCRAMBLE = 40.7;
    float straw = step(fract(blade.hash + FACING_SCRAMBLE * blade.facing), species[kind].dead);
    straw = mix(blade.is_stalk ? max(straw, STALK_STRAW * along) : straw, species[kind].dead, STRAW_AVERAGING * distant);
    // Six fine ribs across the blade: the phase is in radians from the midrib to an edge.
    const float RIB_CONTRAST = 0.07, RIB_PHASE = 19.0;
    float ribs = 1.0 + RIB_CONTRAST * sin(RIB_PHASE * point.edge) * smoothstep(RIBS_PX.x, RIBS_PX.y, width_px);
    surface.albedo = leaf_albedo(kind, along * blade.uncut, blade.age, blade.clump_color, straw) * ground_tint(position.xz)
                   * mix(1.0, profile(species[kind].vein, across) * ribs, resolved);

    // Straw is duller and more opaque than a live leaf, by these shares.
    const float STRAW_DULLING = 0.3, STRAW_OPACITY = 0.5;
    surface.gloss = mix(dot(species[kind].gloss, vec4(0.25)), profile(species[kind].gloss, across), resolved)
                  * mix(1.0, FAR_GLOSS, distant) * (1.0 - STRAW_DULLING * straw);
    // A blade is thinnest at its tip and edges, and thickest at its midrib. These scale its translucency.
    const float AT_ROOT = 0.7, AT_TIP = 1.15, AT_MIDRIB = 0.65, EDGE_GAIN = 0.5;
    const float MIDRIB_WIDTH = 0.3;  // as a share of the blade's
    float thinness = mix(AT_ROOT, AT_TIP, along)
                   * mix(1.0, AT_MIDRIB + EDGE_GAIN * smoothstep(0.0, MIDRIB_WIDTH, across), resolved);
    surface.transmittance = leaf_transmittance(surface.albedo,
                                               species[kind].translucency * thinness * (1.0 - STRAW_OPACITY * straw));
    apply_film(surface);
    float half_width_m = length(point.row.half_side);
    apply_dew(surface, vec2(point.edge * half_width_m, along * length(strip.curve.a + strip.curve.b + strip.curve.c)), 2.0 * half_width_m + 1e-5,
              strip.true_side, tangent, footprint_m, floatBitsToUint(blade.hash + blade.facing));
    return surface;
}

Surface card_surface(uint id, vec3 position) {
    vec3 to_eye = direction_to_viewer(position);
    Blade tuft = load_blade(id_index(id));
    Card card = make_card(tuft, id_part(id), tuft.push);
    vec3 face = cross(card.side, card.up);
    vec3 offset = position - card.base;
    vec2 uv = clamp(vec2(dot(cross(offset, card.up), face), dot(cross(card.side, offset), face)) / dot(face, face), 0.0, 1.0);

    Surface surface = plain_surface(position, UP, card.up.y * uv.y);
    surface.previous_position += (make_card(tuft, id_part(id), tuft.previous_push).up - card.up) * uv.y;
    // A quad stands for blades that face every way, so its own normal counts for little.
    const float FACE_WEIGHT = 0.3, EYE_WEIGHT = 0.5, GROUND_WEIGHT = 0.6;
    face = direction_of(dot(face, to_eye) < 0.0 ? -face : face);
    surface.normal = normalize(FACE_WEIGHT * face + EYE_WEIGHT * level_vector(to_eye.xz) + GROUND_WEIGHT * tuft.ground_normal
                             + direction_of(card.side) * (uv.x - 0.5));
    // The tops of old tufts wither: from this age, over this part of the height, by at most this share.
    const float WITHER_AGE = 0.4;
    const vec2 WITHER_UP = vec2(0.4, 0.95);
    const float MAX_WITHER = 0.7;
    // Brightness differs by patch and by tuft, about a mean of 1, to hide that all share one texture.
    const float DARKEST = 0.75, PATCH_SPREAD = 0.3, TUFT_SPREAD = 0.2;
    float withered = smoothstep(WITHER_AGE, 1.0, tuft.age) * smoothstep(WITHER_UP.x, WITHER_UP.y, uv.y);
    surface.albedo = mix(card_texel(uv, card_lod(tuft)).rgb, species[tuft.species].aged_color, MAX_WITHER * withered)
                   * ground_tint(position.xz) * (DARKEST + PATCH_SPREAD * tuft.clump_color + TUFT_SPREAD * tuft.hash);
    surface.transmittance = leaf_transmittance(surface.albedo, species[tuft.species].translucency);
    // Low, since a sharp highlight would show that the quad is flat.
    const float CARD_GLOSS = 0.3;
    surface.gloss = CARD_GLOSS;
    surface.dew = mean_dew();
    apply_film(surface);
    return surface;
}

#endif
