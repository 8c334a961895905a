// How much of the sun, the sky and the glow of the grass reaches a hit.
//
// The constants for plants are fitted to a path tracer: see `docs/lighting.md`.
#ifndef SHADING_LIGHT_VISIBILITY
#define SHADING_LIGHT_VISIBILITY

#include "grass/thinning.glsl"
#include "interaction/bodies.glsl"
#include "meshes/shadow.glsl"
#include "plants/shadow.glsl"
#include "plants/skylight.glsl"
#include "shading/contact_shadow.glsl"
#include "shading/hit.glsl"
#include "shading/seen_light.glsl"
#include "sky/clouds.glsl"
#include "terrain/hill_shadow.glsl"

// The shares of sun and sky that reach a hit.
struct LightVisibility {
    float sun_outside;  // past hills, clouds and bodies
    float sky_outside;
    float sun_on_top;   // and past plants that stand above the canopy
    float sun;          // and past the grass too
    float sky;
    vec3 sky_tint;      // what the leaves of a wood add to both shares of the sky
    Bounce bounce;
};

// The share of the canopy's leaves that are there as blades or cards.
float drawn_share(Hit hit) {
    if (grass_frame.kind == KIND_CARD) return distance_fade(0.5, hit.distance_m);
    float of_blades = drawn_share(hit.canopy.dominant, distance(hit.surface.position, frame.lod_eye));
    if (!HAS_PLANTS) return of_blades;
    float of_plants = hit.canopy.plants.leaf_area > 0.0 ? hit.canopy.plants.drawn / hit.canopy.plants.leaf_area : 1.0;
    return ONLY_PLANTS ? of_plants : mix(of_blades, of_plants, plant_part(hit.canopy));
}

// The leaf area over a hit. The grids hold the plants that are drawn, and the rest count as `even` does.
float among_plants(Hit hit, float even, float of_plants) {
    vec3 position = hit.surface.position;
    vec3 upright = hit.is_plant ? hit.organ.upright : vec3(position.x, hit.surface.height_m, position.z);
    vec2 mapped = plants_overhead(upright, distance(position, frame.lod_eye));
    return mapped.x * mapped.y + min(GAP_SHARE * even, DEEPEST_GAP) * (1.0 - mapped.y * of_plants * drawn_share(hit));
}

// A smaller share of the sun is not worth a march.
const float FAINTEST_SUN = 0.02;

// A texel is wider than most leaves, so a shadow map gives the share of them that are lit. Each is lit or
// not, as it would be, where that share passes its own threshold.
float organ_sunlight(OrganBuild organ, float share) {
    // The edge's half width on a broad leaf, and the share of that sharpness that a thin one has.
    const float SHARPEST_EDGE = 0.157, THIN_SHARPNESS = 0.304;
    // The power of the share, under a level sun and one overhead, that makes up for the map's bias.
    const vec2 POWERS = vec2(1.57, 0.581);
    float edge = mix(0.5, SHARPEST_EDGE, mix(THIN_SHARPNESS * organ.whole, 1.0, organ.relief));
    return ramp(-edge, edge, pow(share + 1e-9, within(POWERS, square(frame.sun.y))) - mix(edge, 1.0 - edge, organ.threshold));
}

Penetration penetration_to(Hit hit, TwoStream streams, bool is_sunlit) {
    vec3 position = hit.surface.position;
    float sun_rise = dot(frame.sun, hit.ground_normal);
    Overhead leaves = leaves_overhead(position, hit.surface.height_m, hit.canopy, sun_rise);
    if (hit.footing.lift_m > 0.0) leaves.upwards = leaves.sunwards = hit.canopy.leaf_area * leaves_above(hit.surface.height_m, hit.canopy.top_m);
    float of_plants = plant_part(hit.canopy);
    // Plants cast their own shadows. Blades, and plants past the last map, are taken as a medium.
    vec2 mapped = HAS_PLANTS ? plant_sunlight(position, hit.surface.normal) : vec2(1.0, 0.0);
    if (hit.is_plant) mapped.x = organ_sunlight(hit.organ, mapped.x);
    float sun = exp(-leaves.sunwards * leaf_extinction(sun_rise) * hot_spot(hit.to_eye) * mix(1.0, plant_shading(sun_rise), of_plants)
                    * (1.0 - mapped.y * of_plants * drawn_share(hit)));
    if (!ONLY_PLANTS && mapped.y * of_plants < 0.5) {
        sun = sun_flecks(position, sun, hit.footprint_m);
        if (is_sunlit && sun > FAINTEST_SUN) sun *= contact_shadow(position);
    }
    Penetration through = Penetration(sun * mix(1.0, mapped.x, mapped.y), exp(-SKY_EXTINCTION * leaves.upwards), exp(-BLADE_BOUNCE_EXTINCTION * leaves.upwards), vec4(1.0));
    if (of_plants > 0.0) {
        // Extinctions for each unit of leaf area: of the sky, and of the sun by the leaves within a few texels,
        // which a shadow map misses.
        const float OF_SKY = 0.59, UNMAPPED = 0.0576;
        // Fibres pass most of the sun on, and so fill this much of their shadows on each other.
        const float FIBRE_FILL = 0.55;
        float leaf_area = among_plants(hit, leaves.upwards, of_plants);
        through.sky = mix(through.sky, exp(-OF_SKY * leaf_area), of_plants);
        through.sun *= exp(-UNMAPPED * mapped.y * leaf_area);
        if (hit.is_plant) through.sun += FIBRE_FILL * hit.organ.fineness * max(through.sky - through.sun, 0.0);
        through.streams = exp(-streams.extinctions * leaf_area);
    }
    return through;
}

// An organ that is widened stands for several at different depths, and so takes most of its light from
// their mean. This is the share that stays its own.
float own_light(Hit hit) {
    // What rises through the top of the canopy, between these multiples of its height, gets back this much of the rest.
    const vec2 CLEAR_TOPS = vec2(0.735, 1.335);
    const float CLEAR_SHARE = 0.235;
    if (!hit.is_plant) return 1.0;
    // With the sun behind the eye, the leaves that are seen are the lit ones, which coarse maps cannot tell.
    // This multiplies what it keeps there.
    const float HOT_OWN = 0.8;
    float own = hit.organ.whole * mix(HOT_OWN * hit.organ.whole, 1.0, hot_spot(hit.to_eye));
    return mix(own, 1.0, CLEAR_SHARE * ramp(CLEAR_TOPS.x, CLEAR_TOPS.y, hit.surface.height_m / (hit.canopy.top_m + 0.01)));
}

// Tussocks and tall weeds shade the canopy round them. Those that are drawn cast their own shadows on
// it, and the rest take away their mean.
float sun_past_taller(Hit hit) {
    // The share of the leaves that stand above the canopy: in any stand, and more in an uneven or a mixed one.
    const float ABOVE = 0.009, PER_UNEVEN = 0.064, PER_VARIANCE = 0.11;
    Canopy canopy = hit.canopy;
    vec2 mapped = plant_sunlight(hit.surface.position + UP * max(canopy.top_m - hit.surface.height_m, 0.0), frame.sun);
    float variance = canopy.plants.high_color.w * square(canopy.stature) / (canopy.plants.leaf_area * square(canopy.top_m) + 1e-9) - 1.0;
    float above = canopy.plants.leaf_area * (ABOVE + PER_UNEVEN * species[canopy.dominant].uneven + PER_VARIANCE * saturate(variance));
    float missing = 1.0 - mapped.y * drawn_share(hit);
    float lit = mix(1.0, mapped.x, mapped.y) * exp(-above * missing * leaf_extinction(dot(frame.sun, hit.ground_normal)));
    // With the sun behind the eye, a plant hides its own shadow.
    return mix(1.0, lit, hot_spot(hit.to_eye));
}

LightVisibility light_visibility(Hit hit) {
    vec3 position = hit.surface.position;
    float height_m = hit.surface.height_m;
    // Far-field grass is shaded on the ground, but it is its tops that catch the last of the sun.
    const float LIT_HEIGHT_SHARE = 0.7;
    vec2 hills = hill_shadow(position.xz, hit.footing.lift_m + max(height_m, LIT_HEIGHT_SHARE * hit.canopy.top_m), hit.lod);
    LightVisibility reaching;
    const float NORMAL_OFFSET_M = 0.02;  // lifts a body's surface clear of its own shadow
    reaching.sun_outside = hit.past_engine * hills.x * cloud_shadow(position) * body_shadow(position + hit.surface.normal * NORMAL_OFFSET_M);
    float sun_rise = dot(frame.sun, hit.ground_normal);
    reaching.sky_tint = vec3(1.0);
    if (HAS_MESHES) {
        float lifted_m = hit.footing.lift_m + height_m;
        float open = woods_skylight(position, is_mesh(hit) ? hit.surface.normal : UP, lifted_m);
        if (open < 1.0) reaching.sky_tint += woods_glow(open) * (1.0 + light.sun * (hills.x * saturate(sun_rise) / PI) / (ambient_light(UP) + 1e-9));
        if (reaching.sun_outside > 0.0) reaching.sun_outside *= mesh_sunlight(hit.surface, hit.footing, sun_rise, hot_spot(hit.to_eye), open);
        hills.y *= min(open, mesh_skylight(position, lifted_m));
    }
    reaching.sky_outside = hills.y;
    if (is_aloft(hit)) {
        return LightVisibility(reaching.sun_outside, hills.y, reaching.sun_outside, reaching.sun_outside * hit.surface.sunlight,
                               hills.y * hit.surface.occlusion, reaching.sky_tint, Bounce(vec3(0.0), vec3(0.0)));
    }

    TwoStream streams = two_stream(hit.canopy, sun_rise);
    Penetration through = penetration_to(hit, streams, reaching.sun_outside > FAINTEST_SUN);
    float own = own_light(hit);
    float past_taller = HAS_PLANTS && (own < 1.0 || is_ground(hit)) ? sun_past_taller(hit) : 1.0;
    reaching.sun_on_top = reaching.sun_outside * past_taller;
    if (own < 1.0) {
        Penetration seen = seen_penetration(hit.canopy, streams, hit.ground_normal, hit.to_eye, hit.prominence);
        seen.sun *= past_taller;
        through = mixed(seen, through, own);
    }
    reaching.sun = reaching.sun_outside * through.sun * hit.surface.sunlight;
    reaching.bounce = canopy_bounce(hit.canopy, streams, through, light.sun * reaching.sun_outside, hills.y * reaching.sky_tint, sun_rise);
    float in_reach = hit.is_plant ? 1.0 : fade_out(BOUNCE_REACH.x, BOUNCE_REACH.y, height_m / (hit.canopy.top_m + 0.01));
    reaching.bounce = scaled(reaching.bounce, in_reach * hit.surface.occlusion);
    reaching.sky = hills.y * through.sky * hit.surface.occlusion;
    return reaching;
}

#endif
