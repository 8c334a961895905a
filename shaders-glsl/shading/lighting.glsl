// Lights a hit: sun, sky and the glow of the grass round it.
#ifndef SHADING_LIGHTING
#define SHADING_LIGHTING

#include "grass/thinning.glsl"
#include "interaction/bodies.glsl"
#include "meshes/shadow.glsl"
#include "plants/shadow.glsl"
#include "plants/skylight.glsl"
#include "shading/contact_shadow.glsl"
#include "shading/far_field.glsl"
#include "shading/hit.glsl"
#include "shading/organ_brdf.glsl"
#include "sky/clouds.glsl"
#include "terrain/hill_shadow.glsl"

// The shares of sun and sky that reach a hit.
struct LightVisibility {
    float sun_outside;  // past hills, clouds and bodies
    float sky_outside;
    float sun_on_top;   // and past plants that stand above the canopy
    float sun;          // and past the grass too
    float sky;
    Bounce bounce;
};

float leaf_width_px(Hit hit) { return within(species[hit.canopy.dominant].width_m, 0.5) / hit.footprint_m; }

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
    vec3 upright = hit.kind == KIND_PLANT ? hit.organ.upright : vec3(position.x, hit.surface.height_m, position.z);
    vec2 mapped = plants_overhead(upright, distance(position, frame.lod_eye));
    return mapped.x * mapped.y + min(GAP_SHARE * even, DEEPEST_GAP) * (1.0 - mapped.y * of_plants * drawn_share(hit));
}

// A smaller share of the sun is not worth a march.
const float FAINTEST_SUN = 0.02;

// A texel is wider than most leaves, so a shadow map gives the share of them that are lit. Each is lit or
// not, as it would be, where that share passes its own threshold.
float organ_sunlight(OrganBuild organ, float share) {
    const float SHARPEST_EDGE = 0.16;
    float edge = mix(0.5, SHARPEST_EDGE, mix(0.3 * organ.whole, 1.0, organ.relief));
    return ramp(-edge, edge, pow(share + 1e-9, mix(1.13, 0.87, square(frame.sun.y))) - mix(edge, 1.0 - edge, organ.threshold));
}

Penetration penetration_to(Hit hit, TwoStream streams, bool is_sunlit) {
    vec3 position = hit.surface.position;
    float sun_rise = dot(frame.sun, hit.ground_normal);
    Overhead leaves = leaves_overhead(position, hit.surface.height_m, hit.canopy, sun_rise);
    if (hit.footing.lift_m > 0.0) leaves.upwards = leaves.sunwards = hit.canopy.leaf_area * leaves_above(hit.surface.height_m, hit.canopy.top_m);
    float of_plants = plant_part(hit.canopy);
    // Plants cast their own shadows. Blades, and plants past the last map, are taken as a medium.
    vec2 mapped = HAS_PLANTS ? plant_sunlight(position, hit.surface.normal) : vec2(1.0, 0.0);
    if (HAS_PLANTS && hit.kind == KIND_PLANT) mapped.x = organ_sunlight(hit.organ, mapped.x);
    float sun = exp(-leaves.sunwards * leaf_extinction(sun_rise) * hot_spot(hit.to_eye) * mix(1.0, plant_shading(sun_rise), of_plants)
                    * (1.0 - mapped.y * of_plants * drawn_share(hit)));
    if (!ONLY_PLANTS && mapped.y * of_plants < 0.5) {
        sun = sun_flecks(position, sun, hit.footprint_m);
        if (is_sunlit && sun > FAINTEST_SUN) sun *= contact_shadow(position);
    }
    Penetration through = Penetration(sun * mix(1.0, mapped.x, mapped.y), exp(-SKY_EXTINCTION * leaves.upwards), exp(-BLADE_BOUNCE_EXTINCTION * leaves.upwards), vec4(1.0));
    if (of_plants > 0.0) {
        float leaf_area = among_plants(hit, leaves.upwards, of_plants);
        through.sky = mix(through.sky, exp(-0.7 * leaf_area), of_plants);
        // A shadow map misses the leaves that lie within a few texels, of which there are more lower down.
        through.sun *= exp(-0.14 * mapped.y * leaf_area);
        // Fibres pass most of the sun on, so their shadows on each other are faint.
        if (hit.kind == KIND_PLANT) through.sun += 0.55 * hit.organ.fineness * max(through.sky - through.sun, 0.0);
        through.streams = exp(-streams.extinctions * (leaf_area * 1.15));
    }
    return through;
}

// An organ that is widened stands for several at different depths, and so takes most of its light from
// their mean. This is the share that stays its own. What stands clear of the canopy keeps it all.
float own_light(Hit hit) {
    // It falls between these values of `whole`.
    const vec2 AVERAGED = vec2(0.1, 0.1 + 0.9);
    const vec2 CLEAR_TOPS = vec2(1.15, 1.15 + 0.6);
    if (!HAS_PLANTS || hit.kind != KIND_PLANT) return 1.0;
    // With the sun behind the eye, the leaves that are seen are the lit ones, which coarse maps cannot tell.
    float own = ramp(AVERAGED.x, AVERAGED.y, hit.organ.whole) * mix(1.0, hit.organ.whole, 0.95 * (1.0 - hot_spot(hit.to_eye)));
    return mix(own, 1.0, 0.62 * ramp(CLEAR_TOPS.x, CLEAR_TOPS.y, hit.surface.height_m / (hit.canopy.top_m + 0.01)));
}

// Tussocks and tall weeds shade the canopy round them. Those that are drawn cast their own shadows on
// it, and the rest take away their mean.
float sun_past_taller(Hit hit) {
    const float CLEAR_TOPS = 0.95;
    // The share of the leaves that stand above that: in any stand, and more in an uneven or a mixed one.
    const float ABOVE = 0.015, PER_UNEVEN = 0.07, PER_VARIANCE = 0.1;
    Canopy canopy = hit.canopy;
    vec2 mapped = plant_sunlight(hit.surface.position + UP * max(CLEAR_TOPS * canopy.top_m - hit.surface.height_m, 0.0), frame.sun);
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
    reaching.sun_outside = hills.x * cloud_shadow(position) * body_shadow(position + hit.surface.normal * NORMAL_OFFSET_M);
    if (HAS_MESHES) {
        if (reaching.sun_outside > 0.0) reaching.sun_outside *= mesh_sunlight(position, hit.footing.normal, hit.footing.softness_m, hit.surface.occlusion);
        hills.y *= mesh_skylight(position, hit.footing.lift_m + height_m);
    }
    reaching.sky_outside = hills.y;

    float sun_rise = dot(frame.sun, hit.ground_normal);
    TwoStream streams = two_stream(hit.canopy, sun_rise);
    Penetration through = penetration_to(hit, streams, reaching.sun_outside > FAINTEST_SUN);
    float own = own_light(hit);
    float past_taller = HAS_PLANTS && (own < 1.0 || hit.kind == KIND_TERRAIN) ? sun_past_taller(hit) : 1.0;
    reaching.sun_on_top = reaching.sun_outside * past_taller;
    if (own < 1.0) {
        vec2 prominence = site_prominence(hit.canopy, hit.to_eye, ground_footprint_m(hit.footprint_m, hit.ground_normal, hit.to_eye));
        Penetration seen = seen_penetration(hit.canopy, streams, hit.ground_normal, hit.to_eye, prominence);
        seen.sun *= past_taller;
        through = mixed(seen, through, own);
    }
    reaching.sun = reaching.sun_outside * through.sun;
    reaching.bounce = canopy_bounce(hit.canopy, streams, through, light.sun * reaching.sun_outside, hills.y, sun_rise);
    // The grass's glow fades out between these heights, as multiples of its own.
    const vec2 BOUNCE_REACH = vec2(1.0, 2.5);
    float in_reach = hit.kind == KIND_PLANT ? 1.0 : fade_out(BOUNCE_REACH.x, BOUNCE_REACH.y, height_m / (hit.canopy.top_m + 0.01));
    reaching.bounce = scaled(reaching.bounce, in_reach * hit.surface.occlusion);
    reaching.sky = hills.y * through.sky * hit.surface.occlusion;
    return reaching;
}

// How much of a hit's radiance is taken from the far field instead.
float far_field_share(Hit hit, float view_depth) {
    float missing = 1.0 - drawn_share(hit);
    // Ground shows only where no blade would have hidden it, drawn or not.
    if (hit.kind == KIND_TERRAIN) return 1.0 - exp(-view_depth * missing);
    // Thinned blades show their dark lower parts, which their lost neighbours would have hidden.
    // Blades under a pixel wide lose some of their contrast too, which would only flicker.
    const float MAX_CONTRAST_LOSS = 0.34;
    const vec2 UNRESOLVED_PX = vec2(0.15, 1.05);
    float depth_in_canopy = leaves_above(hit.surface.height_m, hit.canopy.top_m);
    float unresolved = !ONLY_PLANTS && hit.kind == KIND_BLADE
                     ? MAX_CONTRAST_LOSS * fade_out(UNRESOLVED_PX.x, UNRESOLVED_PX.y, leaf_width_px(hit)) : 0.0;
    return 1.0 - (1.0 - unresolved) * exp(-view_depth * depth_in_canopy * missing);
}

Foliage foliage_at(Hit hit) { return foliage_at(hit.surface.position, hit.ground_normal, hit.canopy, hit.to_eye, hit.distance_m); }

// The far field gives a thinned plant the light that its lost neighbours would have had. It keeps its
// own colour and turn to the sun, and its tips stay the brightest, so that distance keeps its grain.
vec3 own_contrast(Hit hit, Foliage foliage, vec3 own, vec3 sunlight) {
    const float KEPT = 0.1, BRIGHTEST_RATIO = 3.0;
    // At the ground, and at the canopy's top.
    const vec2 BY_HEIGHT = vec2(0.45, 1.35);
    vec3 ratio = min(own / (foliage.sun_response * sunlight + foliage.sky_response + 1e-6), BRIGHTEST_RATIO);
    return mix(vec3(1.0), ratio * within(BY_HEIGHT, saturate(hit.surface.height_m / (hit.canopy.top_m + 0.01))), KEPT);
}

vec3 light_hit(Hit hit) {
    Surface surface = hit.surface;
    LightVisibility reaching = light_visibility(hit);
    vec3 sunlight = light.sun * reaching.sun_on_top;
    bool is_plant = HAS_PLANTS && hit.kind == KIND_PLANT;
    if (is_plant) {
        surface.albedo *= UNDER_CUTICLE;
        surface.transmittance *= UNDER_CUTICLE;
    }
    vec3 sun = is_plant ? organ_response(surface, hit.organ, hit.to_eye)
             : hit.is_head ? head_response(surface, hit.to_eye) : sun_response(surface, hit.to_eye);
    sun += dew_response(surface, hit.to_eye);
    // A leaf's folds turn some of it towards the sky, wherever it faces.
    const float PLANT_SHEEN = 1.7;
    vec3 sky = sky_response(surface, hit.to_eye, is_plant ? PLANT_SHEEN : 1.0);
    if (is_plant) sky = mix(mean_sky_response(surface, hit.to_eye), sky, hit.organ.whole);

    // The far field is costly, and is skipped where there is less leaf than this, or it would count for less.
    const float LEAST_LEAF_AREA = 0.01, LEAST_SHARE = 0.01;
    vec3 far = vec3(0.0);
    float far_share = 0.0;
    if ((is_plant || is_in_canopy(hit)) && hit.canopy.leaf_area > LEAST_LEAF_AREA) {
        // A plant's head gives way to the far field only as far as that is made of heads.
        far_share = hit.is_head ? (1.0 - drawn_share(hit)) * head_cover(hit.canopy, saturate(dot(hit.to_eye, hit.ground_normal)))
                  : far_field_share(hit, view_depth(hit.canopy, hit.ground_normal, hit.to_eye));
        // Which of several thin blades a pixel hits is chance, so they answer to light as their
        // average does. Their depth in the canopy stays their own, and keeps the clumps' shapes.
        const float MAX_AVERAGING = 0.85;  // short of 1, to leave some grain
        const vec2 AVERAGED_PX = vec2(0.7, 2.4);
        float averaged = !ONLY_PLANTS && hit.kind == KIND_BLADE
                       ? MAX_AVERAGING * fade_out(AVERAGED_PX.x, AVERAGED_PX.y, leaf_width_px(hit)) : 0.0;
        if (max(far_share, averaged) > LEAST_SHARE) {
            Foliage foliage = foliage_at(hit);
            far = far_field(foliage, hit.ground_normal, hit.canopy, hit.to_eye, sunlight, reaching.sky_outside);
            if (is_plant && !hit.is_head) far *= own_contrast(hit, foliage, sun * sunlight + sky, sunlight);
            sun = mix(sun, foliage.sun_response, averaged);
            sky = mix(sky, foliage.sky_response, averaged);
        } else {
            far_share = 0.0;
        }
    }
    vec3 ambient = max(sky * reaching.sky + bounce_response(surface, reaching.bounce), 0.0);
    return mix(sun * light.sun * reaching.sun + ambient, far, far_share);
}

#endif
