// Flowers and seed heads in the far field.
#ifndef SHADING_FAR_HEADS
#define SHADING_FAR_HEADS

#include "grass/head.glsl"
#include "shading/bounce.glsl"
#include "shading/organ_brdf.glsl"

// The share of a canopy that its heads hide. It is more the lower the eye is.
float head_cover(Canopy canopy, float view_rise) {
    // As in `leaf_extinction`: what a unit of head area hides, and the rise that keeps a level ray's path finite.
    const float PROJECTION = 1.15, GRAZING_RISE = 0.12;
    // The heads of plants stand on stems of many heights, and so close ranks only nearer the level.
    const float PLANT_GRAZING_RISE = 0.037;
    float grazing = mix(GRAZING_RISE, PLANT_GRAZING_RISE, plant_part(canopy));
    return 1.0 - exp(-canopy.heads.w * PROJECTION / (view_rise + grazing));
}

// The radiance of blades' heads, which stand clear of the leaves.
vec3 blade_heads(Canopy canopy, Clump clump, vec3 to_eye, float view_rise, vec3 sunlight, vec3 skylight) {
    // How deep among the others the heads that are seen lie: from the side, more from above, and more in a short clump.
    const float SIDE_SUNK = 0.32, OVERHEAD_SUNK = 0.25, SHORT_SUNK = 0.5;
    Surface head = plain_surface(vec3(0.0), head_normal(to_eye, vec3(0.0)), 0.0);
    head.albedo = canopy.heads.rgb * (HEAD_MEAN_SHADE / canopy.heads.w);
    head.transmittance = head.albedo * HEAD_TRANSLUCENCY;
    head.occlusion = head_occlusion(canopy.heads.w, SIDE_SUNK + OVERHEAD_SUNK * view_rise + SHORT_SUNK * (0.5 - clump.height));
    return head_response(head, to_eye) * sunlight + sky_response(head, to_eye, 1.0) * (skylight * head.occlusion);
}

// The radiance of plants' heads, which share some of the shade that is `seen` among the leaves.
vec3 plant_heads(Canopy canopy, Penetration seen, Bounce bounce, vec3 to_eye, vec3 sunlight, vec3 skylight) {
    // The share of that shade that a lone head escapes, and how fast their own area takes that away.
    const float CLEAR = 0.647, CROWDING = 2.554;
    // A gain on its colour; its gloss; and the tangent of its lean.
    const float GAIN = 1.049, GLOSS = 0.4, NOD = 0.6;
    // The mean normal of what is seen of a round thing is this long.
    const float FACING = 0.7;
    vec2 build = canopy.plants.head_build / canopy.heads.w;
    Surface head = plain_surface(vec3(0.0), FACING * to_eye, 0.0);
    head.albedo = canopy.heads.rgb * (GAIN / canopy.heads.w) * dryness_tint(HEAD_DRYING * plant_dryness(canopy.dominant, canopy.plants.site));
    head.transmittance = head.albedo * build.x;
    head.gloss = GLOSS;
    vec4 solid = mean_leaf_response(head, normalize(UP + NOD * level_vector(perpendicular(to_eye.xz))), to_eye);
    vec2 reaching = mix(vec2(seen.sun, seen.sky), vec2(1.0), CLEAR * exp(-CROWDING * canopy.heads.w));
    return mix(solid.rgb + solid.w, head_response(head, to_eye), build.y) * sunlight * reaching.x
         + max(mean_sky_response(head, to_eye) * (skylight * reaching.y) + bounce_response(head, bounce), 0.0);
}

#endif
