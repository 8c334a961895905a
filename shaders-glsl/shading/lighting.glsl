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
    return mix(of_blades, hit.canopy.plants.drawn / (hit.canopy.plants.leaf_area + 1e-6), plant_part(hit.canopy));
}

// The leaf area over a hit. The grids hold the plants that are drawn, and the rest count as `even` does.
float among_plants(Hit hit, float even, float of_plants) {
    vec3 position = hit.surface.position;
    vec3 upright = hit.kind == KIND_PLANT ? hit.organ.upright : vec3(position.x, hit.surface.height_m, position.z);
    vec2 mapped = plants_overhead(upright, distance(position, frame.lod_eye));
    return mapped.x * mapped.y + min(GAP_SHARE * even, DEEPEST_GAP) * (1.0 - mapped.y * of_plants * drawn_share(hit));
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
    Overhead leaves = leaves_overhead(position, height_m, hit.canopy, sun_rise);
    if (hit.footing.lift_m > 0.0) leaves.upwards = leaves.sunwards = hit.canopy.leaf_area * leaves_above(height_m, hit.canopy.top_m);
    float of_plants = HAS_PLANTS ? plant_part(hit.canopy) : 0.0;
    float through = exp(-leaves.sunwards * leaf_extinction(sun_rise) * hot_spot(hit.to_eye) * mix(1.0, plant_shading(sun_rise), of_plants));
    // Plants cast their own shadows. Blades, and plants past the last map, are taken as a medium.
    vec2 mapped = HAS_PLANTS ? plant_sunlight(position, hit.surface.normal) : vec2(1.0, 0.0);
    // A texel is wider than most leaves, so the map gives the share of them that are lit. Each is lit or
    // not, as it would be, where that share passes its own threshold.
    const float SHADOW_EDGE = 0.14;
    if (HAS_PLANTS && hit.kind == KIND_PLANT) {
        float edge = mix(0.5, SHADOW_EDGE, pow(hit.organ.whole, 2.0));
        mapped.x = ramp(-edge, edge, mapped.x - mix(edge, 1.0 - edge, hit.organ.threshold));
    }
    through = pow(through + 1e-9, 1.0 - mapped.y * of_plants * drawn_share(hit));
    reaching.sun = reaching.sun_outside * mix(1.0, mapped.x, mapped.y);
    if (mapped.y * of_plants < 0.5) {
        const float FAINTEST_SUN = 0.02;  // a smaller share is not worth the march
        reaching.sun *= sun_flecks(position, through, hit.footprint_m);
        if (reaching.sun > FAINTEST_SUN) reaching.sun *= contact_shadow(position);
    } else {
        reaching.sun *= through;
    }

    float open = exp(-SKY_EXTINCTION * leaves.upwards);
    reaching.bounce = blade_bounce(hit.canopy, light.sun * reaching.sun_outside, sun_rise, exp(-BLADE_BOUNCE_EXTINCTION * leaves.upwards));
    if (of_plants > 0.0) {
        float leaf_area = among_plants(hit, leaves.upwards, of_plants);
        float open_among = exp(-1.0 * leaf_area);
        TwoStream streams = two_stream(hit.canopy, sun_rise);
        Bounce bounce = plant_bounce(hit.canopy, streams, light.sun * reaching.sun_outside, hills.y, sun_rise, exp(-streams.extinctions * (leaf_area * 1.0)), open_among);
        reaching.bounce = mixed(reaching.bounce, bounce, of_plants);
        open = mix(open, open_among, of_plants);
    }
    // The grass's glow fades out between these heights, as multiples of its own.
    const vec2 BOUNCE_REACH = vec2(1.0, 2.5);
    float in_reach = hit.kind == KIND_PLANT ? 1.0 : fade_out(BOUNCE_REACH.x, BOUNCE_REACH.y, height_m / (hit.canopy.top_m + 0.01));
    reaching.bounce = scaled(reaching.bounce, in_reach * hit.surface.occlusion);
    reaching.sky = hills.y * open * hit.surface.occlusion;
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
    float unresolved = hit.kind == KIND_BLADE
                     ? MAX_CONTRAST_LOSS * fade_out(UNRESOLVED_PX.x, UNRESOLVED_PX.y, leaf_width_px(hit)) : 0.0;
    return 1.0 - (1.0 - unresolved) * exp(-view_depth * depth_in_canopy * missing);
}

Foliage foliage_at(Hit hit) { return foliage_at(hit.surface.position, hit.ground_normal, hit.canopy, hit.to_eye, hit.distance_m); }

// The far field gives a thinned plant the light that its lost neighbours would have had. It keeps its
// own colour and turn to the sun, and its tips stay the brightest, so that distance keeps its grain.
vec3 own_contrast(Hit hit, Foliage foliage, vec3 own, vec3 sunlight) {
    const float KEPT = 0.8, BRIGHTEST_RATIO = 3.0;
    // At the ground, and at the canopy's top.
    const vec2 BY_HEIGHT = vec2(0.45, 1.35);
    vec3 ratio = min(own / (foliage.sun_response * sunlight + foliage.sky_response + 1e-6), BRIGHTEST_RATIO);
    return mix(vec3(1.0), ratio * within(BY_HEIGHT, saturate(hit.surface.height_m / (hit.canopy.top_m + 0.01))), KEPT);
}

vec3 light_hit(Hit hit) {
    Surface surface = hit.surface;
    LightVisibility reaching = light_visibility(hit);
    vec3 sunlight = light.sun * reaching.sun_outside;
    bool is_plant = HAS_PLANTS && hit.kind == KIND_PLANT;
    vec3 sun = is_plant ? organ_response(surface, hit.organ, hit.to_eye)
             : hit.is_head ? head_response(surface, hit.to_eye) : sun_response(surface, hit.to_eye);
    sun += dew_response(surface, hit.to_eye);
    vec3 sky = sky_response(surface, hit.to_eye, is_plant ? WAX_GAIN : 1.0);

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
        float averaged = hit.kind == KIND_BLADE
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
