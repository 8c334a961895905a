// Clods and stones on bare ground. The view ray is marched through the heights of the layer's texture,
// and then a ray to the sun (Policarpo, Oliveira and Comba, "Real-Time Relief Mapping on Arbitrary
// Polygonal Surfaces", 2005). The mesh lies at their mean, and keeps its depth.
#ifndef TERRAIN_RELIEF
#define TERRAIN_RELIEF

#include "terrain/material.glsl"

// A layer's heights round one point of the mesh.
struct Relief {
    float map;
    float top_m;
    vec2 uv;
    mat2x3 uv_per_m;
    vec3 normal;
    float mip;
};

// A height field has no overhang, and its steep sides are fluted. Shifting the texture by this much, which
// changes with height, makes them bulge and break.
vec2 wobble(Relief relief, vec2 uv, float height_m) {
    const float REACH_TEXELS = 1.0;
    // Waves in a repeat, along the ground and upwards.
    const vec2 ACROSS = vec2(29.0, 37.0), UPWARDS = vec2(47.0, 61.0);
    float height = height_m * length(relief.uv_per_m[0]);
    return sin(TAU * fract(fract(uv.yx) * ACROSS + height * UPWARDS)) * (REACH_TEXELS / SMALL_MAP_SIDE);
}

// The height of the relief, as seen from a point that lies `aside_m` along the mesh and `height_m` over it.
float relief_height(Relief relief, vec3 aside_m, float height_m) {
    vec2 uv = relief.uv + aside_m * relief.uv_per_m;
    Picks picks = picks_at(uv + wobble(relief, uv, height_m));
    vec2 heights = sunk_heights(picks, textureLod(small_maps, vec3(picks.first_uv, relief.map), relief.mip).a,
                                textureLod(small_maps, vec3(picks.second_uv, relief.map), relief.mip).a);
    return (2.0 * max(heights.x, heights.y) - 1.0) * relief.top_m;
}

// How far along the mesh a ray goes for each metre that it rises.
vec3 run_per_rise(vec3 normal, vec3 direction) {
    // A lower ray would pass over many stones between two steps.
    const float LEAST_RISE = 0.07;
    float rise = dot(direction, normal);
    return (direction - normal * rise) / max(rise, LEAST_RISE);
}

// The height at which the view ray meets the relief: even steps down from `start_m`, and then bisection.
float march_view(Relief relief, vec3 run, float start_m) {
    const float TEXELS_PER_STEP = 2.5;
    const vec2 STEPS = vec2(4.0, 40.0);
    const int BISECTIONS = 5;
    const float DEEPEST = 0.6;  // as a share of the top; hollows are shallower than stones are tall
    float span_m = start_m + DEEPEST * relief.top_m;
    float texels = span_m * length(run * relief.uv_per_m) * SMALL_MAP_SIDE * exp2(-relief.mip);
    int left = int(clamp(texels / TEXELS_PER_STEP, STEPS.x, STEPS.y));
    float step_m = span_m / float(left);
    float height_m = start_m - step_m;
    for (bool has_met = false; left > 0; left--) {
        bool is_under = height_m < relief_height(relief, run * height_m, height_m);
        if (is_under && !has_met) left = BISECTIONS;
        has_met = has_met || is_under;
        if (has_met) step_m *= 0.5;
        height_m += is_under ? step_m : -step_m;
    }
    return height_m;
}

// The share of the sun that reaches the relief at `aside_m`. Steps lengthen, so crumbs cast shadows too.
float march_sun(Relief relief, vec3 aside_m, float start_m, float texel_m) {
    const int STEPS = 12;
    // A shadow's edge is this many texels of height wide, and widens by this much with distance.
    const float EDGE_TEXELS = 0.5, SPREAD = 0.04;
    vec3 run = run_per_rise(relief.normal, frame.sun);
    float foot_m = start_m, lit = 1.0;
    for (int index = 0; index <= STEPS && lit > 0.0; index++) {
        float rise_m = square(float(index) / float(STEPS)) * (0.8 * relief.top_m - min(foot_m, 0.0));
        float height_m = relief_height(relief, aside_m + run * rise_m, foot_m + rise_m);
        if (index == 0) foot_m = max(foot_m, height_m);
        lit = min(lit, 1.0 + (foot_m + rise_m - height_m) / (EDGE_TEXELS * texel_m + SPREAD * rise_m * length(run)));
    }
    return max(lit, 0.0);
}

// Stones cannot be blended, so they take one projection, and noise hides where it changes.
int sole_axis(vec3 normal, vec4 noise) {
    const float FRAYING = 0.3;
    const vec3 FAVOUR = vec3(1.0, 1.3, 1.0);  // keeps to the one from above up to about 50 degrees
    vec3 scores = abs(normal) * (FAVOUR + FRAYING * noise.xyz);
    return scores.y > max(scores.x, scores.z) ? 1 : scores.x > scores.z ? 0 : 2;
}

// From arm's length a texel is several pixels wide, so the texture is laid on again, smaller, as crumbs.
// They are projected as each clod faces, so they do not run down its sides.
void add_crumbs(inout Surface surface, MaterialLayer layer, vec3 at, float footprint_m) {
    const float FINER = 5.0;
    const float MOTTLING = 0.55, BUMP = 1.1, SHADE = 0.6;  // by eye
    const vec2 FADE_FOOTPRINT = vec2(0.008, 0.04);  // in its own repeats
    float repeats_per_m = layer.repeats_per_m * FINER;
    float share = fade_out(FADE_FOOTPRINT.x, FADE_FOOTPRINT.y, footprint_m * repeats_per_m);
    if (share == 0.0) return;
    mat2x3 axes = texture_axes(sole_axis(surface.normal, vec4(0.0)));
    Texel crumbs = layer_texel(layer.image, at * axes * repeats_per_m, footprint_m * repeats_per_m);
    surface.albedo *= mix(1.0, luminance(crumbs.albedo) / luminance(layer.mean_albedo), MOTTLING * share);
    surface.sunlight *= mix(1.0, crumbs.occlusion, SHADE * share);
    surface.normal = normalize(surface.normal + axes * crumbs.bump * (BUMP * share));
}

// Lumps that are smaller than a pixel still turn their near sides to the eye, and shade each other
// where the eye can see it: everywhere but with the sun behind it. `share` of the relief is such.
void add_unresolved(inout Surface surface, vec3 normal, vec3 to_eye, float share) {
    // Both are matched by eye to the marched relief.
    const float FACING = 0.5, SHADING = 0.15;
    float sun_rise = max(dot(frame.sun, normal), 0.01);
    float shadow_length = sqrt(1.0 - min(sun_rise * sun_rise, 1.0)) / sun_rise;
    vec3 tilt = (to_eye - normal * dot(to_eye, normal)) * FACING;
    // Against the sun their tops are still lit, so the tilt takes no more than this share of it.
    const float MAX_LOSS = 0.6;
    tilt /= max(-dot(tilt, frame.sun) / (MAX_LOSS * sun_rise), 1.0);
    surface.normal = normalize(surface.normal + tilt * share);
    surface.sunlight /= 1.0 + SHADING * share * shadow_length * saturate(distance(to_eye, frame.sun));
}

// Moves `point` to where the eye sees the relief, and shades that from the sun. Returns the way from the mesh to
// there. `standing` multiplies all heights.
vec3 trace_relief(inout Surface surface, inout MaterialPoint point, MaterialLayer layer, mat2x3 axes, float standing) {
    vec3 to_eye = frame.eye - surface.position;
    float texel_m = 1.0 / (layer.repeats_per_m * SMALL_MAP_SIDE);
    float mip = max(log2(point.footprint_m / texel_m), 0.0);
    mat2x3 uv_per_m = axes * layer.repeats_per_m;
    Relief relief = Relief(layer.image.layers.x, layer.relief_m * standing, point.at * uv_per_m, uv_per_m, surface.normal, mip);
    vec3 run = run_per_rise(surface.normal, normalize(to_eye));
    float height_m = march_view(relief, run, min(relief.top_m, abs(dot(to_eye, surface.normal))));
    surface.sunlight = march_sun(relief, run * height_m, height_m, texel_m * exp2(mip));
    surface.previous_position += normalize(to_eye) * (height_m * length(run + surface.normal));
    point.at += run * height_m;
    point.at += axes * wobble(relief, point.at * uv_per_m, height_m) / layer.repeats_per_m;
    return (run + surface.normal) * height_m;
}

// Covers the ground itself with a material's top layer, in relief if it has any.
void apply_layers_in_relief(inout Surface surface, uint material, MaterialPoint point, vec4 noise) {
    // The relief flattens as a pixel grows between these shares of its height.
    const vec2 FLATTENING_PIXEL = vec2(0.6, 1.6);
    // The mips over which its lumps average away.
    const vec2 UNRESOLVED_MIPS = vec2(0.5, 5.0);
    const float STEEPEST_COSINE = 0.3;
    // Mips are read as for this share of a pixel, since they flatten what should only shrink.
    const float SHARPNESS = 0.6;

    MaterialLayer layer = layer_on(surface, material, point, noise);
    vec3 normal = surface.normal;
    vec3 shares = axis_shares(normal);
    vec3 seen_at = point.at;
    float standing = 0.0;
    if (layer.relief_m > 0.0) {
        int axis = sole_axis(normal, noise);
        shares = vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
        float pixel_m = distance(surface.position, frame.eye) / frame.focal_px;
        if (frame.has_fine_detail != 0u) standing = fade_out(FLATTENING_PIXEL.x, FLATTENING_PIXEL.y, pixel_m / layer.relief_m);
        // What stands up is seen from the front, and not at the ground's slant.
        point.footprint_m = mix(point.footprint_m, SHARPNESS * pixel_m, standing);
        if (standing > 0.0) seen_at += trace_relief(surface, point, layer, texture_axes(axis), standing);
    }
    apply_layer(surface, layer, shares, point, noise);
    if (layer.relief_m == 0.0) return;

    // A bump tilts a normal by 45 degrees at most, and the side of a clod is steeper.
    vec3 tilt = surface.normal / dot(surface.normal, normal) - normal;
    surface.normal = normalize(tilt + normal * sqrt(max(1.0 - dot(tilt, tilt), square(STEEPEST_COSINE))));
    // A real clod is undercut, so there is shade round its foot even under a high sun.
    surface.sunlight *= surface.occlusion;
    if (standing > 0.0) add_crumbs(surface, layer, seen_at, point.footprint_m);
    float unresolved = ramp(UNRESOLVED_MIPS.x, UNRESOLVED_MIPS.y, log2(point.footprint_m * layer.repeats_per_m * SMALL_MAP_SIDE));
    add_unresolved(surface, normal, normalize(frame.eye - surface.position), unresolved);
}

#endif
