#version 460
// Lays the water over whatever was shaded below its surface, and wets the banks of lakes and rivers.

#include "shading/shared.glsl"
#include "terrain/water_bodies.glsl"
#include "terrain/water_level.glsl"
#include "visibility/buffer.glsl"
#include "water/surface.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;
layout(binding = BIND_MOTION, rg16f) writeonly uniform image2D motions;

// The inverse of `with_haze`.
vec3 without_haze(vec3 radiance, vec3 direction, float distance_m) {
    const float MIN_TRANSMITTANCE = 0.02;  // through less, too few of the radiance's bits are left
    vec3 air = with_haze(vec3(0.0), direction, distance_m);
    return max(radiance - air, 0.0) / max(with_haze(vec3(1.0), direction, distance_m) - air, MIN_TRANSMITTANCE);
}

// What is left of the light of ground that stands `above_m` over the water.
float wet_share(vec3 position, float above_m) {
    const vec2 DRIES_M = vec2(0.04, 0.24);
    const float LINE_SHIFT_M = 0.25;  // for each unit of noise
    const int NOISE_PERIOD_M = 8;
    const float DARKENING = 0.5;
    // Further off a bank is under a pixel wide, and its light is partly the haze's.
    const vec2 SEEN_M = vec2(150.0, 400.0);
    float noise = textureLod(noise_texture, pattern_point(position.xz, NOISE_PERIOD_M) / float(NOISE_PERIOD_M), 0.0).x - 0.5;
    return 1.0 - DARKENING * fade_out(DRIES_M.x, DRIES_M.y, above_m + LINE_SHIFT_M * noise)
                           * fade_out(SEEN_M.x, SEEN_M.y, distance(position, frame.eye));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_outside_picture(pixel)) return;
    uint id = texelFetch(visibility, pixel, 0).x;
    if (id == ENGINE_ID) return;
    float depth = texelFetch(depths, pixel, 0).x;
    vec3 direction = normalize(pixel_ray(pixel, depth));
    float bed_m = depth > 0.0 ? distance(pixel_position(pixel, depth), frame.eye) : FARTHEST_WATER_M;
    float water_m = distance_to_water(direction);
    bool is_under_level = water_m < bed_m;
    WaterHit hit = WaterHit(vec3(0.0), (bed_m - water_m) * -direction.y, vec2(0.0));
    vec3 bed = imageLoad(radiances, pixel).rgb;

    if (has_water_bodies() && depth > 0.0) {
        vec3 position = frame.eye + direction * bed_m;
        WaterColumn column = water_at(position.xz);
        bool is_ground = id_kind(id) == KIND_TERRAIN;
        float under_m = is_ground ? column.depth_m : submerged_m(column, position);
        float body_m = distance_to_surface(direction, bed_m, column, under_m);
        if (!is_under_level && body_m < bed_m && sky_frame.is_drawn != 0u) bed = without_haze(bed, direction, bed_m);
        if (!is_under_level && (is_ground || under_m > 0.0)) bed *= wet_share(position, -under_m);
        if (body_m < water_m) {
            water_m = body_m;
            hit = WaterHit(vec3(0.0), under_m, column.current);
        }
        if (water_m >= bed_m) imageStore(radiances, pixel, vec4(bed, 1.0));
    }
    if (water_m >= bed_m) return;

    hit.position = frame.eye + direction * water_m;
    vec3 radiance = light_water(hit, direction, bed, dither(uvec2(pixel) + frame.corner_px, frame.sample_index));
    if (sky_frame.is_drawn != 0u) radiance = with_haze(radiance, direction, water_m);
    imageStore(radiances, pixel, vec4(min(radiance, BRIGHTEST), 1.0));
    imageStore(motions, pixel, vec4(motion_of(pixel, vec4(is_orthographic() ? frame.eye + direction * bed_m : hit.position, 1.0)), 0.0, 0.0));
}
