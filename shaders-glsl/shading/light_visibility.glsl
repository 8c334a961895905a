// How much of the sun, the sky and the glow of the grass reaches a hit.
//
// The constants for plants are fitted to a path tracer: see `docs/lighting.md`.
#ifndef SHADING_LIGHT_VISIBILITY
#define SHADING_LIGHT_VISIBILITY

#include "grass/thinning.glsl"
#include "shading/contact_shadow.glsl"
#include "shading/shadows.glsl"
#include "terrain/hill_shadow.glsl"

// The shares of sun and sky that reach a hit.
struct LightVisibility {
    float sun_outside;  // past hills, clouds and bodies
    float sky_outside;
    float past_taller;  // the share of that sun which gets past plants that stand above the canopy
    float sun;          // past the grass too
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
float among_plants(Hit hit, vec2 mapped, float even, float of_plants) {
    return mapped.x * mapped.y + min(GAP_SHARE * even, DEEPEST_GAP) * (1.0 - mapped.y * of_plants * drawn_share(hit));
}

// A smaller share of the sun is not worth a march.
const float FAINTEST_SUN = 0.02;

Penetration penetration_to(Hit hit, Shadows shadows, bool is_sunlit) {
    vec3 position = hit.surface.position;
    float sun_rise = dot(frame.sun, hit.ground_normal);
    Overhead leaves = leaves_overhead(position, hit.surface.height_m, hit.canopy, sun_rise);
    if (hit.footing.lift_m > 0.0) leaves.upwards = leaves.sunwards = hit.canopy.leaf_area * leaves_above(hit.surface.height_m, hit.canopy.top_m);
    float of_plants = plant_part(hit.canopy);
    // Plants cast their own shadows. Blades, and plants past the last map, are taken as a medium.
    vec2 mapped = shadows.among_plants;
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
        const float OF_SKY = 0.605, UNMAPPED = 0.0576;
        // Fibres pass most of the sun on, and so fill this much of their shadows on each other.
        const float FIBRE_FILL = 0.55;
        float leaf_area = among_plants(hit, shadows.overhead, leaves.upwards, of_plants);
        through.sky = mix(through.sky, exp(-OF_SKY * leaf_area), of_plants);
        through.sun *= exp(-UNMAPPED * mapped.y * leaf_area);
        if (hit.is_plant) through.sun += FIBRE_FILL * hit.organ.fineness * max(through.sky - through.sun, 0.0);
        through.streams = exp(-two_stream(hit.canopy, sun_rise).extinctions * leaf_area);
    }
    return through;
}

// An organ that is widened stands for several at different depths, and so takes most of its light from
// their mean. This is the share that stays its own.
float own_light(Hit hit) {
    // What rises through the top of the canopy, between these multiples of its height, gets back this much of the rest.
    const vec2 CLEAR_TOPS = vec2(0.735, 1.335);
    const float CLEAR_SHARE = 0.238;
    if (!hit.is_plant) return 1.0;
    // With the sun behind the eye, the leaves that are seen are the lit ones, which coarse maps cannot tell.
    // This multiplies what it keeps there.
    const float HOT_OWN = 0.8;
    float own = hit.organ.whole * mix(HOT_OWN * hit.organ.whole, 1.0, hot_spot(hit.to_eye));
    // Against the sun, lit leaves stand out from shaded ones even where both are thin, and it gets back this much.
    const float BACKLIT_OWN = 0.105;
    own = mix(own, 1.0, BACKLIT_OWN * saturate(-dot(hit.to_eye, frame.sun)));
    return mix(own, 1.0, CLEAR_SHARE * ramp(CLEAR_TOPS.x, CLEAR_TOPS.y, hit.surface.height_m / (hit.canopy.top_m + 0.01)));
}

// Tussocks and tall weeds shade the canopy round them. Those that are drawn cast their own shadows on
// it, and the rest take away their mean.
float sun_past_taller(Hit hit) {
    // The share of the leaves that stand above the canopy: in any stand, and more in an uneven or a mixed one.
    const float ABOVE = 0.009, PER_UNEVEN = 0.064, PER_VARIANCE = 0.11;
    Canopy canopy = hit.canopy;
    float variance = canopy.plants.high_color.w * square(canopy.stature) / (canopy.plants.leaf_area * square(canopy.top_m) + 1e-9) - 1.0;
    float above = canopy.plants.leaf_area * (ABOVE + PER_UNEVEN * species[canopy.dominant].uneven + PER_VARIANCE * saturate(variance));
    float depth = above * leaf_extinction(dot(frame.sun, hit.ground_normal)), drawn = drawn_share(hit);
    vec2 mapped = plant_sunlight(hit.surface.position + UP * max(canopy.top_m - hit.surface.height_m, 0.0), frame.sun);
    float lit = mix(1.0, mapped.x, mapped.y) * exp(-depth * (1.0 - mapped.y * drawn));
    // With the sun behind the eye, a plant hides its own shadow.
    return mix(1.0, lit, hot_spot(hit.to_eye));
}

// What reaches the top of the canopy, as if the hit were there.
LightVisibility light_above(Hit hit, Shadows shadows) {
    // Far-field grass is shaded on the ground, but it is its tops that catch the last of the sun.
    const float LIT_HEIGHT_SHARE = 0.7;
    vec2 hills = hill_shadow(hit.surface.position.xz, hit.footing.lift_m + max(hit.surface.height_m, LIT_HEIGHT_SHARE * hit.canopy.top_m), hit.lod);
    float sun = hills.x * shadows.sun, sky = hills.y * shadows.sky;
    float past_taller = HAS_PLANTS && (own_light(hit) < 1.0 || is_ground(hit)) ? sun_past_taller(hit) : 1.0;
    vec3 sky_tint = vec3(1.0);
    if (shadows.open < 1.0) {
        sky_tint += woods_glow(shadows.open) * (1.0 + light.sun * (hills.x * saturate(dot(frame.sun, hit.ground_normal)) / PI) / (light.from_above + 1e-9));
    }
    return LightVisibility(sun, sky, past_taller, sun, sky, sky_tint, Bounce(vec3(0.0), vec3(0.0)));
}

// Takes that light down to the hit.
void light_among_leaves(inout LightVisibility reaching, Hit hit, Shadows shadows) {
    if (!is_aloft(hit)) {
        float sun_rise = dot(frame.sun, hit.ground_normal), own = own_light(hit);
        Penetration through = penetration_to(hit, shadows, reaching.sun_outside > FAINTEST_SUN);
        TwoStream streams = two_stream(hit.canopy, sun_rise);
        if (own < 1.0) {
            Penetration seen = seen_penetration(hit.canopy, streams, hit.ground_normal, hit.to_eye, hit.prominence);
            seen.sun *= reaching.past_taller;
            through = mixed(seen, through, own);
        }
        float in_reach = hit.is_plant ? 1.0 : fade_out(BOUNCE_REACH.x, BOUNCE_REACH.y, hit.surface.height_m / (hit.canopy.top_m + 0.01));
        reaching.bounce = canopy_bounce(hit.canopy, streams, through, light.sun * reaching.sun_outside, reaching.sky_outside * reaching.sky_tint, sun_rise);
        reaching.bounce = scaled(reaching.bounce, in_reach * hit.surface.occlusion);
        reaching.sun *= through.sun;
        reaching.sky *= through.sky;
    }
    reaching.sun *= hit.surface.sunlight;
    reaching.sky *= hit.surface.occlusion;
}

#endif
