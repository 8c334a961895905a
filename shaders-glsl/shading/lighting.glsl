// Lights a hit: sun, sky and the glow of the grass round it.
#ifndef SHADING_LIGHTING
#define SHADING_LIGHTING

#include "shading/far_field.glsl"
#include "shading/far_tufts.glsl"
#include "shading/light_visibility.glsl"

float leaf_width_px(Hit hit) { return within(species[hit.canopy.dominant].width_m, 0.5) / hit.footprint_m; }

// How much of a hit's radiance is taken from the far field instead.
float far_field_share(Hit hit, float view_depth) {
    float missing = 1.0 - drawn_share(hit);
    // Ground shows only where no blade would have hidden it, drawn or not.
    if (is_ground(hit)) return 1.0 - exp(-view_depth * missing);
    // Thinned blades show their dark lower parts, which their lost neighbours would have hidden.
    // Blades under a pixel wide lose some of their contrast too, which would only flicker.
    const float MAX_CONTRAST_LOSS = 0.34;
    const vec2 UNRESOLVED_PX = vec2(0.15, 1.05);
    float depth_in_canopy = leaves_above(hit.surface.height_m, hit.canopy.top_m);
    float unresolved = hit.is_blade && hit.kind == KIND_BLADE
                     ? MAX_CONTRAST_LOSS * fade_out(UNRESOLVED_PX.x, UNRESOLVED_PX.y, leaf_width_px(hit)) : 0.0;
    return 1.0 - (1.0 - unresolved) * exp(-view_depth * depth_in_canopy * missing);
}

Foliage foliage_at(Hit hit) { return foliage_at(hit.surface.position, hit.ground_normal, hit.canopy, hit.prominence, hit.to_eye, hit.distance_m); }

// The radiance of the far field over a hit.
vec3 far_field(Hit hit, Foliage foliage, LightVisibility reaching) {
    // The sky lights tufts from all sides, and gives them this share of the contrast that the sun does.
    const float TUFTS_IN_SKY = 0.25;
    float tufts = is_ground(hit) && is_plant_species(hit.canopy.dominant)
                ? tuft_shading(hit.canopy.dominant, hit.canopy.point, hit.ground_normal, hit.to_eye, hit.footprint_m) : 1.0;
    return far_field(foliage, hit.ground_normal, hit.canopy, hit.to_eye, light.sun * (reaching.sun_on_top * tufts),
                     reaching.sky_tint * (reaching.sky_outside * mix(1.0, tufts, TUFTS_IN_SKY)));
}

// The radiance of the surface itself. Only `own` of its answer to the sun and sky is counted.
vec3 surface_radiance(Hit hit, LightVisibility reaching, float own) {
    Surface surface = hit.surface;
    vec3 sunlight = light.sun * reaching.sun_on_top;
    if (hit.is_plant) {
        surface.albedo *= UNDER_CUTICLE;
        surface.transmittance *= UNDER_CUTICLE;
    }
    vec3 sun = hit.is_plant ? organ_response(surface, hit.organ, hit.to_eye)
             : hit.is_head ? head_response(surface, hit.to_eye) : sun_response(surface, hit.to_eye);
    sun += dew_response(surface, hit.to_eye);
    // A leaf's folds turn some of it towards the sky, wherever it faces.
    const float PLANT_SHEEN = 2.85;
    vec3 sky = sky_response(surface, hit.to_eye, hit.is_plant ? PLANT_SHEEN : 1.0);
    if (hit.is_plant) sky = mix(mean_sky_response(surface, hit.to_eye), sky, hit.organ.whole);

    vec3 ambient = max(sky * (own * reaching.sky) * reaching.sky_tint + bounce_response(surface, reaching.bounce), 0.0);
    // A petal looks at the rest of its flower, whose light deepens its colour and fills its shade.
    if (hit.is_plant && hit.is_head && hit.organ.form == FORM_LEAF) {
        const float OWN_FLOWER = 0.11;
        vec3 on_flower = sunlight * ((reaching.sky + reaching.sun) * 0.5 / PI) + ambient_light(UP) * reaching.sky;
        ambient += OWN_FLOWER * surface.albedo * (surface.albedo + surface.transmittance) * on_flower;
    }
    // What a clod shades looks at lit ones, over about this share of its view.
    const float LIT_NEIGHBOURS = 0.3;
    if (surface.sunlight < 1.0) ambient += surface.albedo * surface.albedo * sunlight * ((1.0 - surface.sunlight) * LIT_NEIGHBOURS / PI);
    return sun * light.sun * (own * reaching.sun) + ambient;
}

vec3 light_hit(Hit hit) {
    // The far field is costly, and is skipped where there is less leaf than this, or it would count for less.
    const float LEAST_LEAF_AREA = 0.01, LEAST_SHARE = 0.01;
    LightVisibility reaching = light_visibility(hit);
    float far_share = 0.0, averaged = 0.0;
    if ((hit.is_plant || is_in_canopy(hit)) && hit.canopy.leaf_area > LEAST_LEAF_AREA) {
        // A plant's head gives way to the far field only as far as that is made of heads.
        far_share = hit.is_head ? (1.0 - drawn_share(hit)) * head_cover(hit.canopy, saturate(dot(hit.to_eye, hit.ground_normal)))
                  : far_field_share(hit, view_depth(hit.canopy, hit.ground_normal, hit.to_eye));
        // Which of several thin blades a pixel hits is chance, so they answer to light as their
        // average does. Their depth in the canopy stays their own, and keeps the clumps' shapes.
        const float MAX_AVERAGING = 0.85;  // short of 1, to leave some grain
        const vec2 AVERAGED_PX = vec2(0.7, 2.4);
        if (hit.is_blade && hit.kind == KIND_BLADE) averaged = MAX_AVERAGING * fade_out(AVERAGED_PX.x, AVERAGED_PX.y, leaf_width_px(hit));
    }
    bool has_far_field = max(far_share, averaged) > LEAST_SHARE;
    if (!has_far_field) far_share = averaged = 0.0;

    // The surface comes first, so that the far field has its registers.
    vec3 radiance = surface_radiance(hit, reaching, 1.0 - averaged) * (1.0 - far_share);
    if (hit.is_plant || hit.is_blade || is_ground(hit)) radiance += ember_light(hit.surface, hit.canopy, hit.footprint_m);
    if (!has_far_field) return radiance;
    Foliage foliage = foliage_at(hit);
    if (hit.is_blade) {
        radiance += (foliage.sun_response * light.sun * reaching.sun + foliage.sky_response * reaching.sky_tint * reaching.sky) * (averaged * (1.0 - far_share));
    }
    return radiance + far_field(hit, foliage, reaching) * far_share;
}

#endif
