#version 460
// Adds the light of lamps to what has been shaded. It rebuilds each surface again, so that the passes
// which every scene runs carry none of this.

#include "lamps/shared.glsl"
#include "lib/bins.glsl"
#include "shading/any_hit.glsl"
#include "shading/lighting.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_LAMPS) readonly buffer Lamps { Lamp lamps[]; };
layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;

// The sun gives this many lux above the air.
const float SUN_LUX = 128000.0;
// The moon is drawn far brighter than it is, so lamps are raised with it, or a lantern would be lost.
const float NIGHT_LAMP_GAIN = 8.0;

// On a surface that faces it. It falls with the square of distance, and is eased to nothing at its range
// (Karis, "Real Shading in Unreal Engine 4", 2013).
vec3 lamp_irradiance(Lamp lamp, vec3 to_lamp, float distance_m) {
    const float SIZE_M = 0.1;
    float reach = square(saturate(1.0 - square(square(distance_m / lamp.range_m))));
    float cone = square(ramp(lamp.cone.x, lamp.cone.y, -dot(to_lamp, lamp.direction)));
    float units = lamp.is_exposed != 0u ? 1.0 : light.exposure * (SUN_IRRADIANCE / SUN_LUX) * mix(1.0, NIGHT_LAMP_GAIN, sky_frame.nightfall);
    return lamp.intensity * (units * reach * cone / (square(distance_m) + square(SIZE_M)));
}

// The optical depth of the grass between a hit and a lamp, which may be within it.
float leaves_between(Hit hit, vec3 lamp, float distance_m) {
    // Leaves show this share of their area. They are taken to fill at least a layer this deep.
    const float PROJECTION = 0.5, LEAST_LAYER_M = 0.05;
    float lamp_m = lamp.y - ground_height(lamp.xz) - hit.footing.lift_m;
    float low_m = max(min(lamp_m, hit.surface.height_m), 0.0);
    float layer_m = max(abs(lamp_m - hit.surface.height_m), LEAST_LAYER_M);
    float share = leaves_above(low_m, hit.canopy.top_m) - leaves_above(low_m + layer_m, hit.canopy.top_m);
    return PROJECTION * hit.canopy.leaf_area * share * distance_m / layer_m;
}

void main() {
    // Light that leaves have scattered gets this much farther, and falls on both faces.
    const float SCATTERED_REACH = 0.35, MAX_FRESNEL = 0.55;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    uvec2 list = picture_list(0u, pixel, LAMP_BIN_PX);
    float depth = texelFetch(depths, pixel, 0).x;
    if (list.x == list.y || depth == 0.0 || texelFetch(visibility, pixel, 0).x == ENGINE_ID) return;
    vec3 position = pixel_position(pixel, depth);
    while (list.x < list.y && distance(lamps[bins[list.x]].position, position) >= lamps[bins[list.x]].range_m) list.x++;
    if (list.x == list.y) return;

    Hit hit = find_hit(pixel, depth);
    Surface surface = hit.surface;
    float seen_depth = view_depth(hit.canopy, hit.ground_normal, hit.to_eye);
    Surface leaf = mean_leaf(hit.canopy, average_clump(), seen_depth);
    float far_share = is_in_canopy(hit) ? far_field_share(hit, seen_depth) : 0.0;
    vec3 radiance = vec3(0.0);
    for (uint place = list.x; place < list.y; place++) {
        Lamp lamp = lamps[bins[place]];
        float distance_m = distance(lamp.position, position);
        vec3 to_lamp = direction_of(lamp.position - position);
        float facing = dot(surface.normal, to_lamp);
        float through = leaves_between(hit, lamp.position, distance_m);
        vec3 direct = (surface.albedo * saturate(facing) + surface.transmittance * saturate(-facing)) / PI
                    + specular(surface.normal, hit.to_eye, to_lamp, surface.gloss, MAX_FRESNEL);
        vec3 scattered = (surface.albedo + surface.transmittance) * (leaf.albedo + leaf.transmittance) / PI;
        vec3 own = direct * exp(-through) + scattered * (exp(-SCATTERED_REACH * through) - exp(-through));
        // Leaves that face every way show the eye their lit faces as the lamp comes behind it, and what is seen
        // of them lies about one optical depth in.
        float lit_faces = 0.5 + 0.5 * dot(to_lamp, hit.to_eye);
        vec3 far = mix(leaf.transmittance, leaf.albedo, lit_faces) * (0.5 / PI) * seen_mean(through, seen_depth);
        radiance += lamp_irradiance(lamp, to_lamp, distance_m) * mix(own * surface.occlusion, far, far_share);
    }
    if (sky_frame.is_drawn != 0u) radiance = with_haze(radiance, -hit.to_eye, hit.distance_m) - with_haze(vec3(0.0), -hit.to_eye, hit.distance_m);
    vec4 shaded = imageLoad(radiances, pixel);
    imageStore(radiances, pixel, vec4(min(shaded.rgb + radiance, BRIGHTEST), shaded.a));
}
