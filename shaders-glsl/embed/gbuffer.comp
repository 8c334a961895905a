#version 460
// Describes each pixel's surface for an engine that lights it itself. Where shading would turn to
// the far field, the surface turns into the canopy's mean leaf.

#include "embed/under_grass.glsl"
#include "shading/any_hit.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_GBUFFER_ALBEDO, rgba16f) writeonly uniform image2D albedos;
layout(binding = BIND_GBUFFER_NORMAL, rgba16f) writeonly uniform image2D normals;
layout(binding = BIND_GBUFFER_TRANSLUCENCY, rgba16f) writeonly uniform image2D translucencies;
layout(binding = BIND_GBUFFER_OCCLUSION, rg16f) writeonly uniform image2D occlusions;
layout(binding = BIND_MOTION, rg16f) writeonly uniform image2D motions;

// The leaves that the eye sees, as one surface. `open` is the share of sky (x) and sun (y) that reaches them.
Surface canopy_surface(Hit hit, float depth, LightVisibility reaching, out vec2 open) {
    float sharpness;
    Clump clump = far_clump(hit.canopy, hit.footprint_m, sharpness);
    Surface leaf = mean_leaf(hit.canopy, clump, depth);
    // Leaves that face the eye fill most of the view.
    const float EYE_WEIGHT = 0.7;  // against 1 for the ground's normal
    leaf.normal = direction_of(hit.ground_normal + EYE_WEIGHT * hit.to_eye);
    float sun_extinction = leaf_extinction(dot(frame.sun, hit.ground_normal)) * hot_spot(hit.to_eye);
    open = vec2(reaching.sky_outside * seen_mean(hit.canopy.leaf_area * SKY_EXTINCTION, depth),
                reaching.sun_outside * seen_mean(hit.canopy.leaf_area * sun_extinction, depth));
    return leaf;
}

void store_motion(ivec2 pixel, vec4 previous) { imageStore(motions, pixel, vec4(motion_of(pixel, previous), 0.0, 0.0)); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    float depth = texelFetch(depths, pixel, 0).x;

    Surface surface = plain_surface(vec3(0.0), UP, 0.0);
    surface.albedo = vec3(0.0);
    vec2 open = vec2(1.0);
    float coverage = 0.0;
    if (depth == 0.0) {
        store_motion(pixel, still_point(pixel, depth));
    } else {
        bool is_ours = texelFetch(visibility, pixel, 0).x != ENGINE_ID;
        float presence = 1.0;
        float footing = 1.0;
        Hit hit = is_ours ? find_hit(pixel, depth) : engine_hit(pixel, depth, presence, footing);
        if (is_ours) {
            surface = hit.surface;
            coverage = 1.0;
        }
        store_motion(pixel, vec4(hit.surface.previous_position, 1.0));
        uvec3 colors = stow(surface.albedo, surface.transmittance);
        StowedCanopy canopy = stow(hit);
        Shadows shadows = shadows_on(hit);
        find_bearings(hit, shadows.sun);
        unstow(canopy, hit);
        LightVisibility reaching = light_above(hit, shadows);
        light_among_leaves(reaching, hit, shadows);
        open = mix(open, vec2(reaching.sky, reaching.sun), presence);
        unstow(colors, surface.albedo, surface.transmittance);

        if (is_in_canopy(hit) && hit.canopy.leaf_area >= EMBED_MIN_LEAF_AREA) {
            float canopy_depth = view_depth(hit.canopy, hit.ground_normal, hit.to_eye);
            float share = footing * far_field_share(hit, canopy_depth);
            vec2 leaf_open;
            Surface leaf = canopy_surface(hit, canopy_depth, reaching, leaf_open);
            open = mix(open, leaf_open, share);
            // Over the engine's surface the leaf stays whole, and the engine blends it in.
            float blend = is_ours ? share : 1.0;
            surface.albedo = mix(surface.albedo, leaf.albedo, blend);
            surface.transmittance = mix(surface.transmittance, leaf.transmittance, blend);
            surface.normal = direction_of(mix(surface.normal, leaf.normal, blend));
            surface.gloss = mix(surface.gloss, leaf.gloss, blend);
            coverage = max(coverage, share);
        }
    }
    imageStore(albedos, pixel, vec4(surface.albedo, coverage));
    imageStore(normals, pixel, vec4(surface.normal, surface.gloss));
    imageStore(translucencies, pixel, vec4(surface.transmittance, 0.0));
    imageStore(occlusions, pixel, vec4(open, 0.0, 0.0));
}
