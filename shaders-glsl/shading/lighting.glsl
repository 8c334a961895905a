// Lights a hit: sun, sky and the glow of the grass round it.
#ifndef SHADING_LIGHTING
#define SHADING_LIGHTING

#include "shading/far_field.glsl"
#include "shading/far_tufts.glsl"
#include "shading/light_visibility.glsl"
#include "shading/stowage.glsl"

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
    Tufts tufts = is_ground(hit) && is_plant_species(hit.canopy.dominant) ? tufts_in(hit.canopy, hit.ground_normal, hit.to_eye, hit.footprint_m) : NO_TUFTS;
    hit.canopy.heads *= tufts.heads;
    hit.canopy.plants.head_build *= tufts.heads;
    return far_field(foliage, hit.ground_normal, hit.canopy, hit.to_eye, light.sun * (reaching.sun_outside * reaching.past_taller * tufts.sun),
                     reaching.sky_tint * (reaching.sky_outside * tufts.sky)) * tufts.tint;
}

// The radiance of the surface itself. Only `own` of its answer to the sun and sky is counted.
vec3 surface_radiance(Hit hit, Response response, LightVisibility reaching, float own) {
    Surface surface = hit.surface;
    vec3 sunlight = light.sun * (reaching.sun_outside * reaching.past_taller);
    vec3 ambient = max(response.sky * (own * reaching.sky) * reaching.sky_tint + bounce_response(surface, reaching.bounce), 0.0);
    // A petal looks at the rest of its flower, whose light deepens its colour and fills its shade.
    if (hit.is_plant && response.own_flower > 0.0) {
        vec3 on_flower = sunlight * ((reaching.sky + reaching.sun) * 0.5 / PI) + light.from_above * reaching.sky;
        ambient += response.own_flower * surface.albedo * (surface.albedo + surface.transmittance) * on_flower;
    }
    // What a clod shades looks at lit ones, over about this share of its view.
    const float LIT_NEIGHBOURS = 0.3;
    if (surface.sunlight < 1.0) ambient += surface.albedo * surface.albedo * sunlight * ((1.0 - surface.sunlight) * LIT_NEIGHBOURS / PI);
    return response.sun * light.sun * (own * reaching.sun) + ambient;
}

// The shares of a hit's light that come from the far field (x), and of its own answer to light that is the far field's (y).
vec2 far_shares(Hit hit) {
    // The far field is costly, and is skipped where there is less leaf than this, or it would count for less.
    const float LEAST_LEAF_AREA = 0.01, LEAST_SHARE = 0.01;
    if (!(hit.is_plant || is_in_canopy(hit)) || hit.canopy.leaf_area <= LEAST_LEAF_AREA) return vec2(0.0);
    // A plant's head gives way to the far field only as far as that is made of heads.
    float share = hit.is_head ? (1.0 - drawn_share(hit)) * head_cover(hit.canopy, saturate(dot(hit.to_eye, hit.ground_normal)))
                : far_field_share(hit, view_depth(hit.canopy, hit.ground_normal, hit.to_eye));
    // Which of several thin blades a pixel hits is chance, so they answer to light as their
    // average does. Their depth in the canopy stays their own, and keeps the clumps' shapes.
    const float MAX_AVERAGING = 0.85;  // short of 1, to leave some grain
    const vec2 AVERAGED_PX = vec2(0.7, 2.4);
    float averaged = hit.is_blade && hit.kind == KIND_BLADE ? MAX_AVERAGING * fade_out(AVERAGED_PX.x, AVERAGED_PX.y, leaf_width_px(hit)) : 0.0;
    // The surface is left unlit where the far field has more than this share, unless embers glow on it.
    const float ALL_BUT = 0.998;
    share = hit.canopy.heat > 0.0 ? min(share, ALL_BUT) : share > ALL_BUT ? 1.0 : share;
    return max(share, averaged) > LEAST_SHARE ? vec2(share, averaged) : vec2(0.0);
}

// The stages are in the order that keeps the fewest values alive. See `shading/stowage.glsl`.
vec3 light_hit(inout Hit hit) {
    char_hit(hit);
    Shadows shadows = shadows_on(hit);
    if (hit.is_plant) {
        hit.surface.albedo *= UNDER_CUTICLE;
        hit.surface.transmittance *= UNDER_CUTICLE;
    }
    StowedSurface surface = stow(hit, response_of(hit), shadows);

    find_canopy(hit);
    StowedCanopy canopy = stow(hit);
    find_bearings(hit, hit.canopy.leaf_area);
    unstow(surface, hit, shadows);
    vec2 far = far_shares(hit);
    LightVisibility reaching = light_above(hit, shadows);
    uvec3 above = stow(reaching);

    vec3 radiance = vec3(0.0);
    vec2 averaged = vec2(0.0);  // the sun and the sky that it answers to as the far field does
    if (far.x < 1.0) {
        Response response;
        unstow(canopy, hit);
        unstow(above, reaching);
        light_among_leaves(reaching, hit, shadows);
        unstow(surface, hit, response);
        radiance = surface_radiance(hit, response, reaching, 1.0 - far.y) * (1.0 - far.x);
        averaged = vec2(reaching.sun, reaching.sky) * (far.y * (1.0 - far.x));
        if (hit.is_plant || hit.is_blade || is_ground(hit)) radiance += ember_light(hit.surface, hit.canopy, hit.footprint_m);
    }
    if (far == vec2(0.0)) return radiance;

    find_bearings(hit, radiance.g);
    unstow(canopy, hit);
    Foliage foliage = foliage_at(hit);
    unstow(above, reaching);
    if (hit.is_blade) radiance += foliage.sun_response * light.sun * averaged.x + foliage.sky_response * reaching.sky_tint * averaged.y;
    return radiance + far_field(hit, foliage, reaching) * far.x;
}

#endif
