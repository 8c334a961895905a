// Rebuilds the surface of an impostor from its id.
#ifndef MESHES_IMPOSTOR_SURFACE
#define MESHES_IMPOSTOR_SURFACE

#include "meshes/crown.glsl"
#include "meshes/footing.glsl"
#include "meshes/impostor.glsl"
#include "terrain/material.glsl"

// How far behind its own sunlit side a point of an impostor lies. Its picture from the sun is its shadow map.
float depth_from_sun_m(Impostor impostor, int mip, vec3 position, float choice) {
    Billboard sunward = billboard_towards(impostor, frame.sun);
    vec3 at = (position - impostor_center(impostor)) * sunward.axes / sunward.extent_m;
    uvec2 texel = impostor_texel(sunward.picture, sunward.layer, mip, at.xy, choice);
    return is_empty(texel) ? 0.0 : max(texel_depth(texel) - at.z, 0.0) * sunward.extent_m.z;
}

Surface impostor_surface(uint id, ivec2 pixel, vec3 position, vec3 to_eye, out Footing footing) {
    Impostor impostor = impostors[impostor_index(id)];
    Billboard billboard = billboard_in(VIEW_PICTURE, impostor);
    Sprite sprite = sprite_of(VIEW_PICTURE, impostor, billboard);
    uvec2 texel = sprite_texel(sprite, sprite_point(sprite, pixel), pixel);
    bool is_leaf = (texel.y >> 24 & 1u) != 0u;

    vec3 normal = billboard.axes * unpackSnorm4x8(texel.y).xyz;
    // A widened tree stands for several, and would look like a giant with the light and shade of one. So
    // most of its light is the mean over the crowns that are seen.
    const float MEAN_OPENNESS = 0.55;
    vec2 scales = unpackHalf2x16(impostor.scales);
    float own = min(scales.y / scales.x, 1.0);
    normal = direction_of(mix(0.5 * (UP + to_eye), normal, own) + to_eye * 1e-3);
    Surface surface = plain_surface(position, is_leaf ? crown_normal(normal, to_eye) : normal, position.y - ground_height(position.xz));
    vec3 root = unpackUnorm4x8(texel.x).rgb * unpackUnorm4x8(impostor.tint_bearing).rgb;
    surface.albedo = min(2.0 * root * root, MAX_MATERIAL_ALBEDO);
    surface.transmittance = leaf_transmittance(surface.albedo, is_leaf ? variants[impostor_variant(impostor)].translucency : 0.0);
    surface.gloss = CROWN_GLOSS;
    float openness = mix(MEAN_OPENNESS, unpackUnorm4x8(texel.y).w, own);
    surface.occlusion = crown_light(openness);
    if (is_leaf) blend_leaves(surface, 1.0);

    // The sun fades over this share of the radius. The two pictures are turned to face their views, and
    // disagree by up to half of that.
    const float SUNLIT_DEPTH = 0.6;
    float radius_m = billboard.extent_m.x;
    float depth_m = depth_from_sun_m(impostor, sprite.mip, position, dither(uvec2(pixel) + frame.corner_px, frame.sample_index));
    // The share of a ball that is lit, as the moon's phases go.
    float phase = 0.5 + 0.5 * dot(to_eye, frame.sun);
    float sunlight = mix(phase, fade_out(0.0, SUNLIT_DEPTH * radius_m, depth_m), own) * crown_sunlight(openness);
    footing = Footing(vec3(0.0), LEAF_SOFTNESS * radius_m, 0.0, depth_m * own, sunlight);
    return surface;
}

#endif
