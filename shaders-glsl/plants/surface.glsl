// Rebuilds the surface of an organ at the point that was hit.
#ifndef PLANTS_SURFACE
#define PLANTS_SURFACE

#include "grass/stand.glsl"
#include "grass/wet.glsl"
#include "lib/outline.glsl"
#include "lib/surface.glsl"
#include "plants/leaf_grid.glsl"
#include "plants/records.glsl"

layout(binding = BIND_PLANT_PARTS) readonly buffer PlantParts { PlantPart plant_parts[]; };

PlantPart part_of(Organ organ) { return plant_parts[bitfieldExtract(organ.part, 0, int(PART_INDEX_BITS))]; }

// A point on an organ.
struct OrganPoint {
    float t;
    float across;  // from -1 to 1
    OrganRow row;
    vec3 run;  // along its segment
};

// The two rows of a segment are evaluated as the rasterisers did, and the hit is placed between them.
OrganPoint find_on_organ(OrganShape shape, vec2 t, vec3 position) {
    OrganRow low = organ_row(shape, t.x);
    OrganRow high = organ_row(shape, t.y);
    vec3 run = high.center - low.center;
    vec3 side = direction_of(low.half_side + high.half_side);
    vec3 square_run = run - side * dot(run, side);
    float share = saturate(dot(position - low.center, square_run) / (dot(square_run, square_run) + 1e-14));
    OrganRow row = OrganRow(low.center + run * share, mix(low.half_side, high.half_side, share), mix(low.lifts_m, high.lifts_m, share),
                            direction_of(mix(low.tangent, high.tangent, share)), mix(low.along, high.along, share));
    float across = dot(position - row.center, row.half_side) / (dot(row.half_side, row.half_side) + 1e-14);
    return OrganPoint(within(t, share), clamp(across, -1.0, 1.0), row, run);
}

// Where a point of a bead would lie on a ball of radius 1, as the eye sees it.
vec2 on_bead(OrganShape shape, OrganPoint point) {
    float up = 2.0 * point.t - 1.0;
    return vec2(clamp(point.across / (bead_half_width(pointedness(shape.organ), point.t) + 1e-3), -1.0, 1.0) * sqrt(1.0 - up * up), up);
}

// On the side that faces the eye. `resolved` is 0 where the organ is too narrow to show its section.
vec3 organ_normal(OrganShape shape, OrganPoint point, vec3 to_eye, float resolved) {
    vec3 side = direction_of(point.row.half_side);
    uint form = organ_form(shape.organ);
    if (form != FORM_LEAF) {
        vec2 off_center = (form == FORM_BEAD ? on_bead(shape, point) : vec2(point.across, 0.0)) * mix(0.6, 0.95, resolved);
        vec3 front = cross(side, point.row.tangent);
        front = dot(front, to_eye) < 0.0 ? -front : front;
        return normalize(side * off_center.x + point.row.tangent * off_center.y + front * sqrt(max(1.0 - dot(off_center, off_center), 0.01)));
    }
    // The fold is there for the light even where the geometry is flat, since its halves glint apart.
    float slope = sign(point.across) * (0.35 + 1.3 * abs(point.across));
    vec3 rise = row_face(point.row) * (edge_lift_m(point.row, point.across) / (length(point.row.half_side) + 1e-7) + tan(shape.organ.fold) * (1.0 - shape.relief));
    vec3 normal = direction_of(cross(point.row.tangent, side + rise * slope));
    return dot(normal, to_eye) < 0.0 ? -normal : normal;
}

// Multiplies its colour by its texture, and raises its veins.
void apply_texture(inout Surface surface, OrganShape shape, OrganPoint point) {
    const float BUMP = 0.45;
    float layer = organ_layer(shape.organ);
    if (layer == 0.0 || shape.width_px < CARVED_PX.x) return;
    float mip = log2(float(textureSize(part_textures, 0).x) / (1.5 * shape.width_px));
    vec3 uv = vec3(0.5 + 0.5 * point.across, point.row.along, layer);
    vec3 color = textureLod(part_textures, uv, mip).rgb;
    float step_uv = exp2(max(mip, 1.0)) / float(textureSize(part_textures, 0).x);
    vec2 rise = vec2(textureLod(part_textures, uv + vec3(step_uv, 0.0, 0.0), mip).g, textureLod(part_textures, uv + vec3(0.0, step_uv, 0.0), mip).g) - color.g;
    rise = clamp(rise * BUMP, -0.3, 0.3) * shape.relief;
    surface.albedo *= mix(vec3(1.0), color, ramp(CARVED_PX.x, CARVED_PX.y, shape.width_px));
    surface.normal = normalize(surface.normal + direction_of(point.row.half_side) * rise.x + point.row.tangent * rise.y);
}

// Florets, or bracts, lie in two crossing spirals. Each is a dome with a pale rim, in a dark gap.
void apply_florets(inout Surface surface, OrganShape shape, OrganPoint point, float seed) {
    const vec2 SHOWN_PX = vec2(1.0, 2.5);
    const float DOME = 0.9, GAP_OCCLUSION = 0.5, OWN_SHADE = 1.0, RIM = 0.7, IRREGULAR = 0.22;
    float shown = ramp(SHOWN_PX.x, SHOWN_PX.y, shape.width_px * FLORET_M / (2.0 * shape.organ.half_width_m));
    if (shown == 0.0) return;
    vec2 ball = on_bead(shape, point);
    vec2 at_m = vec2(asin(ball.x) * shape.organ.half_width_m, 0.5 * ball.y * max(shape.organ.length_m, 2.0 * shape.organ.half_width_m));
    vec2 lattice = mat2(0.6, -0.7, 0.6, 0.5) * at_m / FLORET_M + seed;
    lattice += IRREGULAR * sin(1.9 * lattice.yx + 2.0 * sin(1.3 * lattice));
    vec2 from_middle = fract(lattice) - 0.5;
    vec2 slope = vec2(from_middle.x - from_middle.y, from_middle.x + from_middle.y);
    float own = unit2(hash_cell(ivec2(floor(lattice)), floatBitsToUint(seed))).x - 0.5;
    surface.normal = normalize(surface.normal + (direction_of(point.row.half_side) * slope.x + point.row.tangent * slope.y) * (DOME * shown));
    surface.albedo *= 1.0 + shown * (OWN_SHADE * own + RIM * slope.y);
    surface.occlusion *= 1.0 - shown * GAP_OCCLUSION * smoothstep(0.3, 0.6, length(from_middle));
}

// How dead a point is. The brown runs farther down a leaf's margins than down its midrib.
float withering(OrganShape shape, OrganPoint point, float age, float dryness, float blotch) {
    // The shares of its length that a dry site, a blotch and the margin add, and that the change takes.
    const float PER_DRYNESS = 0.05, PER_BLOTCH = 0.15, MARGIN = 0.45, EDGE = 0.1;
    if (age == 1.0) return 1.0;
    float margin = MARGIN * age * shape.relief * square(square(point.across)) * (0.5 + blotch);
    float browned = browned_share(shape.organ, age) - 0.05 + PER_DRYNESS * dryness + PER_BLOTCH * blotch + margin;
    return fade_out(browned - 0.5 * EDGE, browned + 0.5 * EDGE, from_tip(shape, point.row.along));
}

// Specks of rust and insect damage, which spread as a leaf ages, and its crumpling, which breaks its
// highlight into glints. Between its ribs, streaks of it yellow sooner than the rest.
void apply_blemishes(inout Surface surface, OrganShape shape, OrganPoint point, vec2 offset, float age) {
    const vec2 REPEATS_PER_M = vec2(55.0, 24.0);  // across and along
    const vec3 RUST = vec3(0.075, 0.055, 0.028);
    // The noise above which a leaf is specked when it is young, and how much lower that is when old.
    const float CLEAN = 0.78, PER_AGE = 0.27, SPECK_EDGE = 0.025;
    // A speck has a ragged edge, and a yellow halo this far round it.
    const float RAGGED = 0.09, HALO_WIDTH = 0.09;
    const vec3 HALO = vec3(0.7, 0.2, -0.1);
    // How much its cells vary its colour, and how much they and its ribs tilt its surface.
    const float CELLS = 0.3, CELL_TILT = 0.3, RIB_TILT = 0.45;
    const float MOTTLE = 1.0, CRUMPLE = 1.2, LEAST_RUFFLE = 0.15;
    const vec2 STREAKS_PER_M = vec2(22.0, 0.45);
    const vec3 STREAK = vec3(0.5, 0.3, 0.2);
    const float BROAD_STREAKS = 0.25;  // a broad leaf has this share of a grass's
    vec2 at_m = vec2(point.across * shape.organ.half_width_m, point.row.along * shape.organ.length_m);
    vec4 noise = filtered_noise(offset + at_m * REPEATS_PER_M, REPEATS_PER_M.x * 2.0 * shape.organ.half_width_m / shape.width_px) - 0.5;
    float streak = filtered_noise(offset.yx + at_m * STREAKS_PER_M, STREAKS_PER_M.x * 2.0 * shape.organ.half_width_m / shape.width_px).a - 0.5;
    if ((shape.organ.part & PART_IS_CUT) != 0u) streak *= BROAD_STREAKS;
    float specked = 0.5 + noise.r + RAGGED * noise.a - CLEAN + PER_AGE * age;
    surface.albedo *= 1.0 + MOTTLE * noise.g + shape.relief * (CELLS * noise.a + STREAK * (streak * (0.6 + max(age, 0.0))) + HALO * ramp(-HALO_WIDTH, 0.0, specked));
    surface.albedo = mix(surface.albedo, RUST, shape.relief * ramp(0.0, SPECK_EDGE, specked));
    vec2 tilt = noise.bg * (CRUMPLE * sqrt(max(organ_ruffle(shape.organ), LEAST_RUFFLE))) + vec2(RIB_TILT * streak, CELL_TILT * noise.a);
    surface.normal = normalize(surface.normal + (direction_of(point.row.half_side) * tilt.x + point.row.tangent * tilt.y) * shape.relief);
}

// Its shape and its motion. It is yet to be coloured.
Surface organ_surface(Plant plant, OrganShape shape, OrganPoint point, vec3 position, out OrganBuild build) {
    Organ organ = shape.organ;
    vec3 above_root = position - plant.root;
    Surface surface = plain_surface(position, UP, max(above_root.y - dot(plant.slope, above_root.xz), 0.0));
    vec3 rest = organ_center(shape, within(piece_of(shape), point.t));
    // The mean of n organs varies by about one's spread over the root of n.
    const float AVERAGING_POWER = 0.588;
    float whole = pow(min(organ.half_width_m * plant.scale / shape.half_width_m, 1.0), AVERAGING_POWER);
    build = OrganBuild(organ_form(organ), point.row.tangent, 0.0, 0.5, whole, shape.relief, level_vector(plant.root.xz) + rest + (position - point.row.center));
    Stance before = stance_of(plant, plant.previous_push);
    vec3 quiver = (flutter_of(plant, organ, frame.previous_wind) - flutter_of(plant, organ, frame.wind)) * square(point.row.along);
    surface.previous_position += leaned_point(before, rest + turned(before, quiver)) - leaned_point(shape.stance, rest);
    // An outline has no ends, so it would stretch a short organ.
    const float OUTLINED_PX = 24.0;
    bool is_strip = organ.length_m * plant.scale * frame.focal_px > OUTLINED_PX * shape.distance_m && (organ_cutter(shape).z == 0.0 || organ_cutter(shape).x == CUTS_TEAR);
    if (frame.has_fine_detail != 0u && is_strip) surface.outline = strip_outline(position, point.row.center, point.row.half_side, point.run);
    surface.normal = organ_normal(shape, point, direction_to_viewer(position), shape.relief);
    return surface;
}

// `tint` multiplies living foliage.
void color_organ(inout Surface surface, inout OrganBuild build, Plant plant, OrganShape shape, OrganPoint point, vec3 tint) {
    // The base's colour gives way by this far along, and the tip's comes in from this far.
    const vec2 COLOR_STOPS = vec2(0.35, 0.6);
    // How much organs differ in brightness, and how much yellower an old leaf is than a young one.
    const float OWN_SHADE = 0.55;
    const float AGEING = 2.2;
    const float BLOTCH = 0.35;
    // How much the heads of plants differ in brightness.
    const float HEAD_SHADE = 0.55;
    const float BASE_OCCLUSION = 0.35;
    const float GRAINS_PER_REPEAT = 400.0, SLEEVE_SCATTER = 1.0;
    const vec3 DEAD_TRANSMITTANCE = vec3(0.6, 0.52, 0.33);

    Organ organ = shape.organ;
    uint kind = plant.species;
    float along = point.row.along;
    float whole = build.whole;
    build.fineness = part_of(organ).fineness;
    bool is_foliage = part_of(organ).is_foliage != 0u;
    bool is_sleeve = (organ.part & PART_IS_SLEEVE) != 0u;

    // Both pieces of a kinked leaf have one rank, and so one colour.
    vec4 draws = unit4(hash_mix(floatBitsToUint(organ.rank) ^ floatBitsToUint(plant.facing)));
    vec2 blotch_uv = draws.zw + vec2(point.across * organ.half_width_m, along * organ.length_m) * vec2(4.0, 2.0);
    float blotch = (filtered_noise(blotch_uv, 6.0 * organ.half_width_m / shape.width_px).g - 0.5) * 2.0;
    build.threshold = mix(fract(draws.z + draws.w + 0.7 * along), 0.5, shape.relief);
    if (is_sleeve) {
        // It shows some point of one of its organs, which face every way.
        vec4 grain = filtered_noise(draws.zw + vec2(0.0, along * organ.length_m / (GRAINS_PER_REPEAT * organ.merge_m)), 0.0);
        along = grain.a;
        build.threshold = along;
        build.tangent = normalize(build.tangent + (grain.rgb - 0.5) * SLEEVE_SCATTER);
    }
    // A grain or a bud is shaded by what it sits among, at its base.
    if (is_sleeve || build.form == FORM_BEAD) surface.occlusion = mix(mix(BASE_OCCLUSION, 1.0, along), 1.0, build.fineness);
    PlantPart part = part_of(organ);
    surface.albedo = mix(mix(part.base_color, part.color, smoothstep(0.05, COLOR_STOPS.x, along)), part.tip_color, smoothstep(COLOR_STOPS.y, 1.0, along));
    surface.albedo *= 1.0 + whole * (BLOTCH * blotch + OWN_SHADE * (draws.x - 0.5) * (is_foliage ? 1.0 : 0.5));
    float age = organ_age(organ);
    float dead = floor(age);
    if (is_foliage) {
        surface.albedo *= clump_tint(kind, plant.hue) * dryness_tint(plant.dryness + AGEING * (age - 0.3)) * tint;
        if (build.form == FORM_LEAF) dead = fract(draws.x + draws.z) < parched_share(plant.dryness) ? 1.0 : withering(shape, point, age, plant.dryness, blotch);
    } else {
        surface.albedo *= dryness_tint(HEAD_DRYING * plant.dryness) * (1.0 + HEAD_SHADE * (fract(7.0 * plant.facing) - 0.5));
        // The sun has bleached the petals of some plants, by up to this much.
        const float BLEACHED = 0.14, BLEACHED_SHARE = 0.3;
        float bleached = build.form == FORM_LEAF ? BLEACHED * ramp(1.0 - BLEACHED_SHARE, 1.0, fract(19.0 * plant.facing)) : 0.0;
        surface.albedo = mix(surface.albedo, vec3(max(surface.albedo.r, max(surface.albedo.g, surface.albedo.b))), bleached);
    }
    if (is_foliage) dead = mix(saturate(species[kind].dead + parched_share(plant.dryness)), dead, whole);
    // Straw weathers from pale gold to grey-brown.
    vec3 straw = species[kind].aged_color * mix(vec3(0.42, 0.42, 0.46), vec3(1.15, 1.2, 1.35), draws.y) * (1.0 + BLOTCH * blotch);
    surface.albedo = mix(surface.albedo, straw, dead);
    apply_texture(surface, shape, point);
    if (build.form != FORM_BEAD && shape.relief > 0.0) apply_blemishes(surface, shape, point, draws.zw, is_foliage ? age : -1.0);
    if ((organ.part & PART_HAS_FLORETS) != 0u) apply_florets(surface, shape, point, 64.0 * draws.z);
    surface.albedo = min(surface.albedo, 0.92);

    vec3 living = is_foliage ? foliage_transmittance(surface.albedo, part.translucency) : surface.albedo * part.translucency;
    surface.transmittance = mix(living, surface.albedo * DEAD_TRANSMITTANCE, dead);
    const float OWN_GLOSS = 0.3, DEAD_GLOSS = 0.7;
    surface.gloss = part.gloss * mix(1.0 + OWN_GLOSS * (draws.w - 0.5), DEAD_GLOSS, dead);
    apply_film(surface);
    apply_dew(surface, vec2(point.across * shape.half_width_m, point.row.along * organ.length_m * plant.scale), 2.0 * shape.half_width_m + 1e-5,
              direction_of(point.row.half_side), point.row.tangent, shape.distance_m / frame.focal_px, floatBitsToUint(draws.x + plant.facing));
}

#endif
