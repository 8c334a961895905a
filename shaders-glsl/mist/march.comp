#version 460
// Marches one ray for each few pixels through the mist, and sums the light that it scatters to the eye.

#include "lib/hash.glsl"
#include "meshes/maps.glsl"
#include "mist/medium.glsl"
#include "mist/rays.glsl"
#include "sky/clouds.glsl"
#include "terrain/hill_shadow.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(constant_id = 0) const bool HAS_MESH_SHADOWS = false;

layout(binding = BIND_MIST_MARCHED, rgba16f) writeonly uniform image2D marched;
layout(binding = BIND_MIST_DISTANCES, r32f) writeonly uniform image2D distances;

// Texels take the nearest and the farthest of their pixels by turns, as on a chessboard, so that
// both sides of an edge have a ray close by.
ivec2 chosen_pixel(ivec2 texel) {
    float preference = ((texel.x + texel.y) & 1) == 0 ? 1.0 : -1.0;
    ivec2 chosen;
    float best = -2.0;
    for (int y = 0; y < mist_frame.texel_px; y++) {
        for (int x = 0; x < mist_frame.texel_px; x++) {
            ivec2 pixel = min(texel * mist_frame.texel_px + ivec2(x, y), ivec2(frame.size_px) - 1);
            float score = preference * texelFetch(depths, pixel, 0).x;
            if (score > best) {
                best = score;
                chosen = pixel;
            }
        }
    }
    return chosen;
}

// One unfiltered tap of the finest cascade that holds the point. The sum along the ray is the filter.
float past_meshes(vec3 position) {
    for (uint view = 1u; view <= CASCADES; view++) {
        vec3 at = map_from_local(view, position);
        if (off_center(view, position) < 0.5) return step(mesh_maps[map_index(view, ivec2(at.xy))], at.z);
    }
    return 1.0;
}

// Droplets send most light on within a narrow cone, and the rest nearly evenly.
float droplet_phase(float cosine) {
    const float NARROW = 0.75, BROAD = 0.1;  // anisotropies
    const float NARROW_SHARE = 0.4;
    return mix(henyey_greenstein(cosine, BROAD), henyey_greenstein(cosine, NARROW), NARROW_SHARE);
}

// The radiance that opaque mist would have at a point, in shares of the sun's irradiance (x) and of
// the sky's radiance (y).
vec2 lighting(vec3 position, Medium medium, float phase) {
    // A sun lower than this sine of elevation shines in at the sides of the banks.
    const float MIN_RISE = 0.1;
    // Light that is scattered many times falls off as 1 / (1 + 0.75 (1 - g) depth), in the two-stream
    // approximation. This is for droplets with a g of 0.85.
    const float DIFFUSION = 0.11;
    // A point on the ground counts as this far above it, clear of the shadow maps' own errors.
    const float LIFT_M = 0.5;
    float sun = hill_shadow(position.xz, max(medium.above_ground_m, LIFT_M), map_lod(position.xz)).x;
    if (sun > 0.0) sun *= cloud_shadow(position);
    if (HAS_MESH_SHADOWS && sun > 0.0) sun *= past_meshes(position);

    vec2 depth = depth_overhead(medium) / vec2(max(frame.sun.y, MIN_RISE), 1.0);
    // What the mist takes from the sun's beam is not lost, but it has forgotten its direction.
    return vec2(sun * mix(1.0 / (4.0 * PI), phase, exp(-depth.x)), 1.0) / (1.0 + DIFFUSION * depth);
}

// Where each step falls within its stretch of the ray.
float stagger(ivec2 texel) {
    // A magic square, so that every row and column has the same mean.
    const float ORDER[STAGGER_SIDE * STAGGER_SIDE] = {1.0, 6.0, 5.0, 8.0, 4.0, 0.0, 3.0, 2.0, 7.0};
    ivec2 cell = texel % STAGGER_SIDE;
    return (ORDER[cell.y * STAGGER_SIDE + cell.x] + dither(uvec2(0u), frame.sample_index)) / float(ORDER.length());
}

// How far along a ray the steps are spread. One that climbs soon leaves the mist, and a single step
// serves for all the rest.
float marched_length_m(vec3 direction, float length_m) {
    // Both layers have thinned to nothing by this many scale heights, even over ground that rises.
    const float CLEAR_RISE = 10.0;
    const float LEAST_CLIMB_M = 30.0;
    float climb_m = LEAST_CLIMB_M;
    if (mist_frame.valley_per_m > 0.0) climb_m = max(climb_m, mist_frame.level_m + CLEAR_RISE * mist_frame.fade_m - frame.eye.y);
    if (mist_frame.ground_per_m > 0.0) climb_m = max(climb_m, CLEAR_RISE * mist_frame.height_m);
    return min(length_m, climb_m / max(direction.y, 1e-6));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(marched)))) return;
    ivec2 pixel = chosen_pixel(texel);
    vec3 direction = normalize(mist_ray(pixel));
    float length_m = ray_length_m(pixel);
    float phase = droplet_phase(dot(direction, frame.sun));
    float offset = stagger(texel);
    // Steps are even out to about this distance, and then grow with it. From the air, nothing is near.
    const float EVEN_M = 40.0, EVEN_EYE_HEIGHTS = 4.0;
    float even_m = EVEN_M + EVEN_EYE_HEIGHTS * abs(frame.eye_height_m);
    float growth = log(1.0 + marched_length_m(direction, length_m) / even_m);

    Medium from;
    vec2 from_light;
    float from_m = 0.0;
    float depth = 0.0;
    // The two shares of light, the distance and 1, each weighted by how much of it the eye sees.
    vec4 seen = vec4(0.0);
    // The first point is the eye, and the last is the ray's end.
    for (uint index = 0u; index <= mist_frame.steps; index++) {
        float to_m = even_m * (exp(growth * max(float(index) - 1.0 + offset, 0.0) / float(mist_frame.steps - 1u)) - 1.0);
        if (index == mist_frame.steps) to_m = length_m;
        vec3 position = frame.eye + direction * to_m;
        Medium to = medium_at(position, to_m * float(mist_frame.texel_px) / frame.focal_px);
        vec2 to_light = lighting(position, to, phase);
        if (index > 0u) {
            float step_depth = mean_extinction_per_m(from, to) * max(to_m - from_m, 0.0);
            // The light is mostly that of the denser end, and of the nearer one if the step is opaque.
            vec2 ends = vec2(extinction_per_m(from) * (1.0 + step_depth), extinction_per_m(to)) + 1e-12;
            vec3 mean = mix(vec3(from_light, from_m), vec3(to_light, to_m), ends.y / (ends.x + ends.y));
            seen += vec4(mean, 1.0) * (exp(-depth) * (1.0 - exp(-step_depth)) + 1e-12);
            depth += step_depth;
        }
        from = to;
        from_light = to_light;
        from_m = to_m;
    }
    seen /= seen.w;

    // Mist sees land as well as sky, but scatters forwards, and so mostly the light from ahead.
    const float LAND_SHARE = 0.2;
    vec3 skylight = mix(light.from_above, light.from_below, LAND_SHARE);
    vec3 color = with_haze(mist_frame.albedo * (light.sun * seen.x + skylight * seen.y), direction, seen.z);
    imageStore(marched, texel, vec4(color, depth * EXTINCTION_UNIT_M / length_m));
    imageStore(distances, texel, vec4(length_m));
}
