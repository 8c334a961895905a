// The shadows that meshes cast, from the sun and from the sky.
#ifndef MESHES_SHADOW
#define MESHES_SHADOW

#include "lib/surface.glsl"
#include "meshes/footing.glsl"
#include "meshes/maps.glsl"
#include "meshes/woods_light.glsl"

layout(binding = BIND_SKY_OCCLUSION) uniform sampler2D sky_occlusion;

// Percentage-closer filtering (Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth
// Maps", 1987) under a quadratic B-spline of 3 x 3 texels. `normal` lifts the point off its own
// surface, and light fades over `softness_m` behind whatever casts the shadow.
float cascade_light(uint view, vec3 position, vec3 normal, float softness_m) {
    // The normal offset: a little over the filter's radius, against shadow acne.
    const float LIFT_TEXELS = 1.8;
    float texel_m = mesh_frame.maps[view].texel_m;
    vec3 at = map_from_local(view, position + (normal * LIFT_TEXELS + frame.sun) * texel_m);
    ivec2 center = ivec2(at.xy);
    vec2 f = fract(at.xy);
    vec2 weights[3] = {0.5 * (1.0 - f) * (1.0 - f), 0.5 + f - f * f, 0.5 * f * f};
    float per_m = 1.0 / (softness_m + texel_m);
    float light = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            float behind_m = mesh_maps[map_index(view, center + ivec2(x, y) - 1)] - at.z;
            light += weights[x].x * weights[y].y * saturate(1.0 - behind_m * per_m);
        }
    }
    return light;
}

// The share of the sun that meshes let through. Each cascade fades into the next towards its edge.
// `sun_rise` is the sine of the sun's elevation over the ground, and `hot` scales optical depths for the hot spot.
// `open` is the share of the sky that the woods round about leave.
float mesh_sunlight(Surface surface, Footing footing, float sun_rise, float hot, float open) {
    vec3 position = surface.position + frame.sun * footing.own_depth_m;
    float light = 0.0;
    // In sides of the map from its centre. It ends short of 0.5, so that the filter stays inside.
    const vec2 EDGE_FADE = vec2(0.42, 0.48);
    float undecided = 1.0;
    for (uint view = 1u; view <= CASCADES && undecided > 0.0; view++) {
        float share = undecided * fade_out(EDGE_FADE.x, EDGE_FADE.y, off_center(view, position));
        if (share > 0.0) light += share * cascade_light(view, position, footing.normal, footing.softness_m);
        undecided -= share;
    }
    light += undecided;
    if (mesh_frame.woods.kind_count > 0u) {
        // The maps lack the trees past their reach, whose shadows may fall this far inside it.
        const vec2 MAPPED_REACH = vec2(0.6, 0.85);
        float unmapped = max(undecided, ramp(MAPPED_REACH.x, MAPPED_REACH.y, lod_distance(position.xz) / TREE_SHADOW_REACH_M));
        if (unmapped > 0.0) {
            float height_m = footing.lift_m + surface.height_m + sun_rise * footing.own_depth_m;
            light = min(light, mix(1.0, pow(woods_sunlight(position, height_m, sun_rise), hot), unmapped));
        }
    }
    // Leaves pass light on from one to the next, so a crown's shade is never complete.
    const float SCATTERED = 0.06;
    return mix(light * footing.own_sunlight, 1.0, footing.softness_m > 0.0 ? SCATTERED * surface.occlusion * open : 0.0);
}

// The share of the sky that meshes leave to a point near the ground. Higher up, vertices carry it.
float mesh_skylight(vec3 position, float height_m) {
    // Some light comes through leaves, and some bounces off rock.
    const float MAX_HIDDEN = 0.55;
    const vec2 HEIGHT_FADE_M = vec2(1.0, 7.0);  // the map holds for the ground, and less for what is above it
    vec3 at = map_from_local(VIEW_OVERHEAD, position);
    return 1.0 - MAX_HIDDEN * fade_out(HEIGHT_FADE_M.x, HEIGHT_FADE_M.y, height_m)
               * textureLod(sky_occlusion, at.xy / float(mesh_frame.map_side), 0.0).x;
}

#endif
