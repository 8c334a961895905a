// Shades the canopy as a whole, where its blades are too small to draw or to tell apart.
//
// It is the average of what the blades' own shading would give, worked out from the same species
// data and the same leaf model: a few stand-in leaves, leaning with the same wind, at the depth
// in the canopy that the eye sees on average.
#ifndef SHADING_FAR_FIELD
#define SHADING_FAR_FIELD

#include "grass/char.glsl"
#include "grass/strip.glsl"
#include "grass/sway.glsl"
#include "grass/wet.glsl"
#include "shading/far_heads.glsl"
#include "shading/seen_light.glsl"
#include "shading/shared.glsl"

// The clump at a point, which becomes the average one as pixels outgrow it.
Clump far_clump(Canopy canopy, float footprint_m, out float sharpness) {
    const vec2 BLUR_FOOTPRINT = vec2(0.3, 1.2);  // in clumps
    const float FARTHEST_M = 0.9 * float(CLUMP_PERIOD_M);  // `clump_at` wraps by one period at most
    const float PATCH_FILTER_PX = 0.6;  // under a pixel, so that distant patches keep their contrast
    uint kind = canopy.dominant;
    if (is_plant_species(kind)) footprint_m = canopy.plants.site.filter_m;
    Clump clump = average_clump();
    sharpness = fade_out(BLUR_FOOTPRINT.x, BLUR_FOOTPRINT.y, footprint_m / clump_size_m(kind));
    vec2 clump_point = pattern_point(canopy.point, CLUMP_PERIOD_M);
    if (sharpness > 0.0 && dot(canopy.point, canopy.point) < square(FARTHEST_M)) {
        Clump own = clump_at(kind, clump_point);
        clump = Clump(own.offset_m, mix(clump.rim, own.rim, sharpness), mix(clump.height, own.height, sharpness),
                      own.facing, mix(clump.color, own.color, sharpness));
    }
    return in_patches(clump, is_plant_species(kind) ? canopy.plants.site.point : clump_point, PATCH_FILTER_PX * footprint_m);
}

// The mean look of the leaves that the eye sees, which are those at its mean depth in the canopy.
Surface mean_leaf(Canopy canopy, Clump clump, float view_depth) {
    const float OPAQUE_DEPTH = 30.0;  // keeps the exponential finite
    const float LOWEST_ALONG = 0.15;  // blades lean, so even the canopy's floor shows more than their roots
    // Colour is the mean of two samples along the leaf, this far below and above the mean place.
    const float BELOW = 0.15, ABOVE = 0.2;
    float seen_share = 1.0 / view_depth - 1.0 / (exp(min(view_depth, OPAQUE_DEPTH)) - 1.0);
    float along = mix(LOWEST_ALONG, 1.0, height_below(saturate(seen_share)));
    Surface leaf = plain_surface(vec3(0.0), UP, 0.0);
    leaf.albedo = vec3(0.0);
    float total = 1e-6;
    if (HAS_PLANTS && canopy.plants.leaf_area > 0.0) {
        uint kind = canopy.dominant;
        vec3 high_color = canopy.plants.high_color.rgb * (canopy.plants.leaf_area / (canopy.plants.high_color.w + 1e-12));
        leaf.albedo = mix(canopy.plants.low_color, high_color, along) * clump_tint(kind, mix(0.5, clump.color, species[kind].clump_tint))
                    * dryness_tint(plant_dryness(kind, canopy.plants.site));
        // Straw has weathered to this share of its colour, on average.
        const float WEATHERED = 0.8;
        leaf.albedo = mix(leaf.albedo, species[kind].aged_color * (WEATHERED * canopy.plants.leaf_area), parched_share(plant_dryness(kind, canopy.plants.site)));
        // Veins, streaks and withered tips make organs a little paler than their species' colours.
        const vec3 PALER = vec3(1.25, 1.23, 1.0), BLUER = vec3(0.0, 0.0, 0.0447);
        leaf.albedo = leaf.albedo * PALER + BLUER * canopy.plants.leaf_area;
        leaf.transmittance = foliage_transmittance(leaf.albedo, species[kind].translucency);
        // A few stand-ins have to spread their highlights as widely as all the leaves do.
        const float GLOSS_SHARE = 0.887;
        leaf.gloss = GLOSS_SHARE * canopy.plants.leaf_area * dot(species[kind].gloss, vec4(0.25));
        total += canopy.plants.leaf_area;
    }
    bool is_mixed = !canopy.is_lifted && grass_frame.species_count > 1u;
    vec4 weights = vec4(0.0);
    for (uint kind = 0u; !ONLY_PLANTS && kind < grass_frame.species_count; kind++) {
        if (is_mixed && kind % 4u == 0u) weights = species_weights(kind / 4u, canopy.point, map_lod(canopy.point));
        float weight = (kind == canopy.dominant ? canopy.dominant_weight : weights[kind % 4u]) * species[kind].leaf_area;
        if (weight == 0.0 || species[kind].is_plant != 0u) continue;
        // Near the top of the canopy only the taller blades are left, and they are seen near their tips.
        const float FLOOR_DRAW = 0.45, TOP_DRAW = 0.8;
        float age = blade_age(kind, clump, mix(FLOOR_DRAW, TOP_DRAW, along));
        float hue = mix(0.5, clump.color, species[kind].clump_tint);
        vec3 albedo = 0.5 * (leaf_albedo(kind, max(along - BELOW, 0.0), age, hue, species[kind].dead)
                           + leaf_albedo(kind, min(along + ABOVE, 1.0), age, hue, species[kind].dead));
        leaf.albedo += weight * albedo;
        leaf.transmittance += weight * leaf_transmittance(albedo, species[kind].translucency);
        leaf.gloss += weight * dot(species[kind].gloss, vec4(0.25));
        total += weight;
    }
    leaf.albedo *= canopy.tint / total;
    leaf.transmittance *= canopy.tint / total;
    leaf.gloss *= FAR_GLOSS / total;
    leaf.dew = mean_dew();
    apply_film(leaf);
    char_leaf(leaf, canopy);
    return leaf;
}

// What the leaves that the eye sees round a point do with light, on average.
struct Foliage {
    vec3 sun_response;
    vec3 sky_response;
    vec3 scattering;  // albedo and transmittance together
    Clump clump;
    vec2 prominence;  // as for `seen_penetration`
};

// `of_site` is the `site_prominence` there.
Foliage foliage_at(vec3 position, vec3 ground_normal, Canopy canopy, vec2 of_site, vec3 to_eye, float distance_m) {
    uint kind = canopy.dominant;
    float footprint_m = ground_footprint_m(distance_m / frame.focal_px, ground_normal, to_eye);
    float sharpness;
    Clump clump = far_clump(canopy, footprint_m, sharpness);

    Surface leaf = mean_leaf(canopy, clump, view_depth(canopy, ground_normal, to_eye));

    // A layer of the wind fades in over these sizes of its gusts, below which it would alias.
    const vec2 GUST_PX = vec2(1.0, 4.0);
    vec3 gust_px = 1.0 / (footprint_m * vec3(length(frame.wind.layers[0].rows.xy), length(frame.wind.layers[1].rows.xy),
                                             2.0 * species[kind].spring.x * length(frame.wind.wave_slowness_s_per_m) + 1e-6));
    vec2 push = sprung_lean(frame.wind, position.xz, species[kind].spring, 0.15, exposure_at(position.xz), smoothstep(GUST_PX.x, GUST_PX.y, gust_px))
              * species[kind].compliance;
    vec2 prominence = vec2(clump_top_m(kind, clump) / species[kind].mean_top_m);
    bool is_plant = is_plant_species(kind);
    if (is_plant) {
        push += site_lean(kind, canopy.plants.site, position.xz, footprint_m);
        // This multiplies the contrast between plants' clumps.
        const float CLUMP_CONTRAST = 0.461;
        prominence = mix(vec2(1.0), prominence, CLUMP_CONTRAST) * of_site;
    }
    vec2 trampled = trample_lean(position.xz, canopy.laid.xyxy).xy;
    push = push * (1.0 - length(trampled) / TRAMPLED_LEAN) + trampled;

    // Added to the weight of a stand-in's own facing, so that so few never all face one way.
    const float FACING_SPREAD = 0.6;
    // A stand-in is straight, and leans as a blade does part way up: by these radians at full splay, and
    // by these shares of the bend and the push.
    const float SPLAY_TILT = 0.2, BEND_SHARE = 0.5, PUSH_SHARE = 0.8;
    // They lean more and less by turns, to stand for the range of tilts, and droop by at most these radians.
    const float LEAN_SPREAD = 0.25, MAX_LEAN = 2.0;
    // Blades are turned to show LEAST_FACE of their width, so an edge-on stand-in counts too, for a little less.
    const float LEAST_WEIGHT = 0.7 * LEAST_FACE;

    // The stand-ins face all round, starting from the sun's bearing so that the sum has no grain.
    vec2 shared_facing = (unit_at(clump.facing * TAU) * species[kind].clump_facing
                        + direction_of(clump.offset_m) * species[kind].clump_splay) * sharpness;
    float own_facing = max(1.0 - species[kind].clump_facing - species[kind].clump_splay, LEAST_OWN_FACING) + FACING_SPREAD;
    float lean = within(species[kind].tilt, 0.5) + SPLAY_TILT * species[kind].clump_splay
               + BEND_SHARE * within(species[kind].bend, 0.5);
    vec2 turn = unit_at(TAU / float(shading_frame.canopy_facings));
    vec2 facing = direction_of(frame.sun.xz + vec2(1e-5, 0.0));
    vec3 direct = vec3(0.0);
    vec3 ambient = vec3(0.0);
    float total = 0.0;
    for (uint index = 0u; index < shading_frame.canopy_facings; index++) {
        vec2 faced = streamed(direction_of(facing * own_facing + shared_facing), push);
        vec3 tangent = leaning(faced * lean * ((index & 1u) == 0u ? 1.0 + LEAN_SPREAD : 1.0 - LEAN_SPREAD)
                               + PUSH_SHARE * push, MAX_LEAN);
        float weight;
        if (is_plant) {
            // Its leaves twist, and so face every way round their length.
            weight = length(cross(tangent, to_eye)) + 1e-3;
            vec4 response = mean_leaf_response(leaf, tangent, to_eye);
            direct += weight * (response.rgb + response.w);
        } else {
            vec3 normal = cross(carried(perpendicular(direction_of(faced)), tangent), tangent);
            float face = dot(normal, to_eye);
            leaf.normal = distant_normal(face < 0.0 ? -normal : normal, ground_normal, 1.0);
            weight = max(abs(face), LEAST_WEIGHT);
            direct += weight * sun_response(leaf, to_eye);
            ambient += weight * sky_response(leaf, to_eye, 1.0);
        }
        total += weight;
        facing = facing * turn.x + perpendicular(facing) * turn.y;
    }
    ambient = is_plant ? mean_sky_response(leaf, to_eye) : ambient / total;
    return Foliage(direct / total + dew_response(leaf, to_eye), ambient, leaf.albedo + leaf.transmittance, clump, prominence);
}

// A few stand-ins are a poor mean of the tips that a grazing ray sees. These multiply their sun (x) and sky (y), as fitted
// to a path tracer. `toward_sun` is the cosine of the angle between the ways to the eye and to the sun.
vec2 grazing_gains(float view_rise, float toward_sun) {
    const vec2 GRAZING_RISE = vec2(0.09, 0.18);
    const float SUN_BESIDE = 1.18, SUN_BEHIND = 0.91, SUN_AHEAD = 0.869, SUN_OVERHEAD = 0.856, SKY = 0.81;
    float sun = mix(SUN_BESIDE, toward_sun > 0.0 ? SUN_BEHIND : SUN_AHEAD, square(toward_sun)) * mix(SUN_OVERHEAD, 1.0, dot(frame.sun.xz, frame.sun.xz));
    return mix(vec2(sun, SKY), vec2(1.0), smoothstep(GRAZING_RISE.x, GRAZING_RISE.y, view_rise));
}

// The canopy's radiance. `sunlight` and `skylight` are what hills, clouds and taller plants leave.
vec3 far_field(Foliage foliage, vec3 ground_normal, Canopy canopy, vec3 to_eye, vec3 sunlight, vec3 skylight) {
    float sun_rise = dot(frame.sun, ground_normal);
    TwoStream streams = two_stream(canopy, sun_rise);
    Penetration seen = seen_penetration(canopy, streams, ground_normal, to_eye, foliage.prominence);
    vec2 gains = mix(vec2(1.0), grazing_gains(dot(to_eye, ground_normal), dot(to_eye, frame.sun)), plant_part(canopy));
    sunlight *= gains.x;
    skylight *= gains.y;
    Bounce bounce = canopy_bounce(canopy, streams, seen, sunlight, skylight, sun_rise);
    vec3 radiance = foliage.sun_response * sunlight * seen.sun
                  + max(foliage.sky_response * (skylight * seen.sky) + foliage.scattering * (0.5 * (bounce.down + bounce.up)), 0.0);
    if (canopy.heads.w == 0.0) return radiance;
    float view_rise = max(dot(to_eye, ground_normal), 0.0);
    vec3 heads = is_plant_species(canopy.dominant) ? plant_heads(canopy, seen, bounce, to_eye, sunlight, skylight)
                                                   : blade_heads(canopy, foliage.clump, to_eye, view_rise, sunlight, skylight);
    return mix(radiance, heads, head_cover(canopy, view_rise));
}

#endif
