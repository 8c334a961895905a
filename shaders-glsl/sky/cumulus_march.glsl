// Marches a ray from the eye through the cumulus.
//
// The march finds only opacity, and sums it into a few slabs. Each slab is then lit once, so the cost
// of light does not grow with the steps, and the lanes of a group all pay it at the same time.
#ifndef SKY_CUMULUS_MARCH
#define SKY_CUMULUS_MARCH

#include "sky/cumulus_light.glsl"

// Clouds fade out between these distances.
const vec2 FARTHEST_CLOUD_M = vec2(42000.0, 70000.0);

struct CloudRay {
    vec4 color;       // premultiplied radiance, and transmittance
    vec2 distance_m;  // to the front and the middle of the cloud; in clear sky, to the nearest miss
};

// Where a ray from the eye enters and leaves the layer. It misses if the second is not the greater.
vec2 layer_span_m(vec3 direction) {
    float height_m = cloud_space(frame.eye).y;
    // The ray is a parabola. These are the distances between which it is below the top, and the base.
    vec2 rises = vec2(rise_after(direction.y, layer_top_m() - height_m), rise_after(direction.y, -BASE_SAG_M - height_m));
    vec2 below_top = (vec2(-rises.x, rises.x) - direction.y) / (2.0 * CURVE_PER_M);
    vec2 below_base = (vec2(-rises.y, rises.y) - direction.y) / (2.0 * CURVE_PER_M);
    vec2 span_m = vec2(max(below_top.x, 0.0), min(below_top.y, FARTHEST_CLOUD_M.y));
    // From under the layer, land hides all that lies this far below level.
    const float LOWEST_RISE = -0.02;
    if (height_m < -BASE_SAG_M) span_m.x = direction.y < LOWEST_RISE ? span_m.y : below_base.y;
    else if (direction.y < 0.0 && rises.y > 0.0) span_m.y = min(span_m.y, below_base.x);
    return span_m;
}

// The air between the eye and a cloud dims it, and adds its own part of the sky's light.
vec3 behind_air(vec3 radiance, vec3 direction, float distance_m) {
    // Two-point Gauss quadrature.
    const vec2 NODES = vec2(0.2113, 0.7887);
    vec3 extinction = vec3(0.0);
    for (int node = 0; node < 2; node++) {
        extinction += 0.5 * air_at(eye_altitude_km() + 1e-3 * along_ray(vec3(0.0), direction, NODES[node] * distance_m).y).extinction;
    }
    // The air that cumulus grows in is humid, and its droplets dim all colours alike.
    const float HUMID_PER_KM = 0.024;
    float humid = exp(-HUMID_PER_KM * 1e-3 * distance_m);
    vec3 transmittance = exp(-extinction * (1e-3 * distance_m)) * humid;
    vec3 to_space = sun_transmittance(eye_altitude_km(), direction.y) * overcast_transmittance();
    vec3 in_front = min((1.0 - transmittance) / (1.0 - to_space * humid), 1.0);
    // The air in front of a cloud lies lower than the rest, and more of it is in shadow.
    const float SHADED_AIR = 0.35;
    return radiance * transmittance + clear_sky(direction) * in_front * (1.0 - SHADED_AIR * sky_frame.cloud_cover * sqrt(transmittance));
}

const int MAX_SLABS = 5;
// A slab ends when it has this much opacity, or when the ray leaves its cloud.
const float SLAB_OPACITY = 0.34;

// Opacity, and the sum of distance times opacity.
vec2 slabs[MAX_SLABS];
int slab_count;
vec2 open_slab;

void close_slab() {
    if (open_slab.x == 0.0 || slab_count == MAX_SLABS - 1) return;
    slabs[slab_count++] = open_slab;
    open_slab = vec2(0.0);
}

// Adds a stretch of even extinction that ends at `end_m`, and returns the transmittance after it.
float absorb(float transmittance, float end_m, float length_m, float optical_depth) {
    float after = transmittance * exp(-optical_depth);
    float left = transmittance;
    for (int part = 0; part < 3 && left > after; part++) {
        bool fills = slab_count < MAX_SLABS - 1 && left - after > SLAB_OPACITY - open_slab.x;
        float opacity = fills ? SLAB_OPACITY - open_slab.x : left - after;
        float share = saturate(log(transmittance / (left - 0.5 * opacity)) / optical_depth);
        open_slab += opacity * vec2(1.0, end_m - length_m * (1.0 - share));
        left = fills ? left - opacity : after;
        if (fills) close_slab();
    }
    return after;
}

// Fills the slabs, and returns the transmittance. `texel_rad` is the width of the ray.
float march_opacity(vec3 direction, vec2 span_m, float texel_rad, out float nearest_miss_m) {
    const float MIN_TRANSMITTANCE = 0.03;
    // The shortest step is so many metres, widths of the ray, and widths of the cloud's edge.
    const float MIN_STEP_M = 12.0;
    const float STEP_TEXELS = 3.0;
    const float SOFT_STEP = 0.14;
    // It lengthens as the steps run out, to this many times as long.
    const float MAX_HASTE = 8.0;
    // Billows smaller than this share of it are left out, since they would alias.
    const float STEP_BLUR = 0.3;
    // Near a cloud, a step goes this share of the way to its finest billows, which steepen the field.
    const float CAUTION = 0.85;
    const float FINE_REACH_M = 10.0;
    vec3 eye = cloud_space(frame.eye);
    float transmittance = 1.0;
    float distance_m = span_m.x;
    float step_m = 0.0;
    float shortest_m = MIN_STEP_M;
    float before_m = -BILLOW_REACH_M;
    float deepest_m = -1e9;
    nearest_miss_m = span_m.x;
    for (uint index = 0u; index < sky_frame.layer.steps; index++) {
        vec3 at = along_ray(eye, direction, distance_m);
        float footprint_m = distance_m * texel_rad + 1e-3;
        float depth_m = heap_depth_m(at);
        float clear_m = -depth_m - 0.5 * BILLOW_REACH_M;
        float edge_m = footprint_m;
        if (depth_m > -BILLOW_REACH_M) {
            CloudPoint cloud = cloud_point(at, depth_m, billow_weights(max(footprint_m, STEP_BLUR * shortest_m)));
            depth_m = cloud.depth_m;
            edge_m = max(cloud.edge_m, edge_m);
            // Steps that followed the fine octaves would differ from ray to ray, and show as grain.
            clear_m = CAUTION * (-cloud.broad_m - FINE_REACH_M);
        }
        float density = mean_density(before_m / edge_m, depth_m / edge_m);
        if (density * step_m > 0.0) {
            // Only the part of the step that is in the cloud holds any of it.
            float entered = before_m < 0.0 ? depth_m / (depth_m - before_m) : 1.0;
            transmittance = absorb(transmittance, distance_m, entered * step_m, extinction_per_m(at.y) * density * step_m);
        } else if (depth_m < -0.5 * BILLOW_REACH_M) {
            close_slab();
        }
        if (depth_m > deepest_m) nearest_miss_m = distance_m;
        deepest_m = max(deepest_m, depth_m);
        if (transmittance < MIN_TRANSMITTANCE || distance_m >= span_m.y) break;

        float haste = mix(1.0, MAX_HASTE, square(square(float(index) / float(sky_frame.layer.steps))));
        shortest_m = haste * max(max(MIN_STEP_M, STEP_TEXELS * footprint_m), SOFT_STEP * edge_m);
        step_m = min(max(clear_m, shortest_m), span_m.y - distance_m + 0.1);
        distance_m += step_m;
        before_m = depth_m;
    }
    // What is left when the march ends early is taken as stopped, or the sun would show through.
    return ramp(MIN_TRANSMITTANCE, 1.0, transmittance);
}

CloudRay march_clouds(vec3 direction, vec2 span_m, float texel_rad) {
    slab_count = 0;
    open_slab = vec2(0.0);
    float nearest_miss_m;
    float transmittance = march_opacity(direction, span_m, texel_rad, nearest_miss_m);
    if (open_slab.x > 0.0) slabs[slab_count++] = open_slab;
    if (slab_count == 0) return CloudRay(vec4(0.0, 0.0, 0.0, 1.0), vec2(nearest_miss_m));

    vec4 sum = vec4(0.0);
    vec2 total = vec2(0.0);
    for (int index = 0; index < slab_count; index++) {
        float distance_m = slabs[index].y / slabs[index].x;
        vec3 radiance = cumulus_radiance(direction, distance_m, distance_m * texel_rad + 1e-3);
        sum += vec4(behind_air(radiance, direction, distance_m), 1.0) * (slabs[index].x * fade_out(FARTHEST_CLOUD_M.x, FARTHEST_CLOUD_M.y, distance_m));
        total += slabs[index];
    }
    sum *= (1.0 - transmittance) / total.x;
    return CloudRay(vec4(sum.rgb, saturate(1.0 - sum.a)), vec2(slabs[0].y / slabs[0].x, total.y / total.x));
}

#endif
