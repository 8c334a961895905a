#version 460
// Samples what lights the plants round the eye: the sky as a panorama, the sun, the haze and the ground.

#include "export/shared.glsl"
#include "sky/clouds.glsl"
#include "sky/sheets.glsl"
#include "terrain/material.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_EXPORTED_LIGHT) writeonly buffer ExportedLightBlock { ExportedLight exported_light; };
layout(binding = BIND_EXPORTED_PANORAMA) writeonly buffer ExportedPanorama { vec4 exported_panorama[]; };
layout(push_constant) uniform Sight { vec3 line_of_sight; };

vec3 mean_ground_albedo(vec2 middle) {
    const uint TAPS = 1024u;
    const float RADIUS_M = 20.0;
    const Lod FINEST = Lod(0, 0.0);
    vec3 sum = vec3(0.0);
    for (uint tap = 0u; tap < TAPS; tap++) {
        vec2 point = middle + unit_at(GOLDEN_ANGLE * float(tap)) * (RADIUS_M * sqrt(float(tap) / float(TAPS)));
        Surface ground = plain_surface(level_vector(point) + UP * ground_height(point), ground_normal(point, FINEST), 0.0);
        apply_material(ground, materials_at(point, FINEST));
        sum += ground.albedo * ground_tint(point, FINEST).rgb;
    }
    return sum / float(TAPS);
}

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    // The bearing, clockwise from north, and the angle from the zenith.
    vec2 angles = (vec2(texel) + 0.5) * (PI / float(EXPORTED_SKY_ROWS));
    vec3 direction = vec3(sin(angles.x) * sin(angles.y), cos(angles.y), -cos(angles.x) * sin(angles.y));
    exported_panorama[texel.y * 2u * EXPORTED_SKY_ROWS + texel.x] = sheeted_sky(direction, PI / float(EXPORTED_SKY_ROWS));
    if (texel != uvec2(0u)) return;

    vec3 foot = level_vector(frame.eye.xz) + UP * ground_height(frame.eye.xz);
    vec3 airlight = with_haze(vec3(0.0), line_of_sight, HAZE_DISTANCE_M);
    exported_light.sun_direction = frame.sun;
    exported_light.sun_irradiance = light.sun * cloud_shadow(foot);
    exported_light.haze_radiance = airlight;
    exported_light.haze_transmittance = with_haze(vec3(1.0), line_of_sight, HAZE_DISTANCE_M) - airlight;
    exported_light.ground_albedo = mean_ground_albedo(foot.xz);
}
