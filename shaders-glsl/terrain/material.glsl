// Ground materials. However many meet at a point, one layer of one material is sampled.
#ifndef TERRAIN_MATERIAL
#define TERRAIN_MATERIAL

#include "lib/noise_texture.glsl"
#include "lib/surface.glsl"
#include "terrain/ground.glsl"

layout(binding = BIND_MATERIALS) readonly buffer Materials { Material materials[]; };
layout(binding = BIND_SMALL_LAYER_MAPS) uniform sampler2DArray small_maps;
layout(binding = BIND_LARGE_LAYER_MAPS) uniform sampler2DArray large_maps;

layout(constant_id = 3) const bool HAS_LARGE_MAPS = true;

// However it is tinted, no material reflects all of the light.
const float MAX_MATERIAL_ALBEDO = 0.95;

// A point on the ground in pattern space, and the width of a pixel there.
struct MaterialPoint {
    vec3 at;
    float footprint_m;
};

MaterialPoint material_point(vec3 position, vec3 normal) {
    // Limits the stretch to about 7 times where the view grazes the ground.
    const float MIN_COSINE = 0.02;
    vec3 to_eye = frame.eye - position;
    float distance_m = length(to_eye);
    // Between the footprint's two axes: a little aliasing, which the temporal filter removes.
    float stretch = inversesqrt(max(abs(dot(to_eye, normal)) / distance_m, MIN_COSINE));
    return MaterialPoint(vec3(frame.origin & (MATERIAL_PERIOD_M - 1)) + position, distance_m / frame.focal_px * stretch);
}

// Four unrelated values round 0, with features of all sizes from a pixel to some hundred metres.
// Height shears the pattern so that it does not run down cliffs in streaks.
vec4 border_noise(MaterialPoint point) {
    const vec2 SHEAR = vec2(1.0, -0.5);
    // Four octaves, the last of MATERIAL_PERIOD_M. All have one amplitude; more frays borders further.
    const vec2 PERIODS_M = vec2(8.0, 5000.0);
    const float LACUNARITY = 8.0;
    const float AMPLITUDE = 0.85;
    // The fourth value is made of the first two. About 1 / sqrt 2 gives it their variance.
    const float SUM_SCALE = 0.7;
    vec2 flat_at = point.at.xz + point.at.y * SHEAR;
    vec4 sum = vec4(0.0);
    for (float period_m = PERIODS_M.x; period_m < PERIODS_M.y; period_m *= LACUNARITY) {
        vec3 noise = filtered_noise(flat_at / period_m, point.footprint_m / period_m).rgb - 0.5;
        // Broad features stand in for the fine ones once those have averaged away.
        sum += vec4(noise, -SUM_SCALE * (noise.r + noise.g)) * AMPLITUDE;
    }
    return sum;
}

// Far hills have no detail finer than their level's samples, which are several pixels apart. This
// tilts a normal by the slope of crags that would lie between them, the more the steeper the land.
vec3 with_crags(vec3 normal, vec2 point, Lod lod) {
    const float STEP = 1.0 / float(NOISE_SIDE);
    // Crags fade in over these levels, and their noise repeats after this many of a level's cells.
    const vec2 FADE_IN_LEVELS = vec2(1.0, 4.0);
    const int PERIOD_CELLS = 32;
    // By eye: more of either makes slopes craggier. Below the least strength, the taps are skipped.
    const float STRENGTH_PER_SINE = 9.0;
    const float TILT = 0.6;
    const float MIN_STRENGTH = 0.05;
    float strength = STRENGTH_PER_SINE * length(normal.xz) * ramp(FADE_IN_LEVELS.x, FADE_IN_LEVELS.y, float(lod.level) + lod.blend);
    if (strength < MIN_STRENGTH || frame.has_fine_detail == 0u) return normal;
    vec2 slope = vec2(0.0);
    for (int next = 0; next < 2; next++) {
        int period_m = level_span_m(PERIOD_CELLS, lod.level + next);
        vec2 uv = pattern_point(point, period_m) / float(period_m);
        vec2 rise = vec2(textureLod(noise_texture, uv + vec2(STEP, 0.0), 0.0).b, textureLod(noise_texture, uv + vec2(0.0, STEP), 0.0).b);
        slope += (rise - textureLod(noise_texture, uv, 0.0).b) * (next == 0 ? 1.0 - lod.blend : lod.blend);
    }
    return normalize(normal + level_vector(slope) * (strength * TILT));
}

vec3 craggy_normal(vec2 point) {
    Lod lod = map_lod(point);
    return with_crags(ground_normal(point, lod), point, lod);
}

// Noise offsets each weight, and the strongest wins. The offset vanishes with the weight, so no
// material turns up where its rule forbids it.
uint strongest_material(MaterialMix mixed, vec4 noise) {
    // Doublings of a weight for each unit of noise, at a raggedness of 1.
    const float NOISE_STOPS = 5.0;
    uint best = 0u;
    float best_score = 0.0;
    for (int place = 0; place < 4; place++) {
        uint material = material_in(mixed, place);
        if (mixed.weights[place] == 0.0 || material >= terrain_frame.material_count) continue;
        // No two materials have the same offset, or their border would be smooth.
        float offset = material < 8u ? noise[material & 3u] : 0.7 * (noise[material & 3u] - noise[(material + 1u) & 3u]);
        if ((material & 4u) != 0u) offset = -offset;
        float score = mixed.weights[place] * exp2(NOISE_STOPS * offset * materials[material].raggedness);
        if (score > best_score) {
            best = material;
            best_score = score;
        }
    }
    return best;
}

// The topmost layer whose conditions hold. Noise shifts its limits, so they draw no contour lines.
uint top_layer(uint material, MaterialPoint point, float altitude_m, float slope, vec4 noise) {
    // How far a unit of noise shifts each condition.
    const float SLOPE_SHIFT_RAD = 0.3;
    const float ALTITUDE_SHIFT_M = 12.0;
    const float MASK_SHIFT = 0.2;
    // Each layer reads its mask this much farther across the texture, so that no two coincide.
    const float LAYER_OFFSET_UV = 0.37;
    slope = clamp(slope + SLOPE_SHIFT_RAD * noise.y, 0.0, PI);
    altitude_m += ALTITUDE_SHIFT_M * noise.x;
    for (uint index = materials[material].layer_count - 1u; index > 0u; index--) {
        MaterialLayer layer = materials[material].layers[index];
        if (slope < layer.slope.x || slope > layer.slope.y) continue;
        if (altitude_m < layer.altitude_m.x || altitude_m > layer.altitude_m.y) continue;
        vec2 uv = (point.at.xz + point.at.y * vec2(-1.0, 1.0)) * layer.noise_per_m + LAYER_OFFSET_UV * float(index);
        float mask = textureLod(noise_texture, uv, 0.0).g + MASK_SHIFT * noise.z;
        // The noise is roughly normal; this curve spreads it evenly, so `noise_cover` is an area.
        const vec2 MASK_SPAN = vec2(0.2, 0.8);
        if (smoothstep(MASK_SPAN.x, MASK_SPAN.y, mask) <= layer.noise_cover) return index;
    }
    return 0u;
}

struct Texel {
    vec3 albedo;
    float height;  // from 0 to 1, with the ground at one half
    vec2 bump;
    float occlusion;
};

// `footprint` is the width of a pixel, in repeats.
vec4 read_map(float layer, float side, vec2 uv, float footprint) {
    if (HAS_LARGE_MAPS && side > SMALL_MAP_SIDE) {
        // A map that is smaller than its array lacks the first mips.
        return textureLod(large_maps, vec3(uv, layer), log2(max(footprint, 1.0 / side) * float(textureSize(large_maps, 0).x)));
    }
    return textureLod(small_maps, vec3(uv, layer), log2(footprint * SMALL_MAP_SIDE));
}

Texel layer_texel(LayerMaps image, vec2 uv, float footprint) {
    vec4 albedo = read_map(image.layers.x, image.sides.x, uv, footprint);
    vec3 normal = read_map(image.layers.y, image.sides.y, uv, footprint).rgb;
    return Texel(albedo.rgb, albedo.a, normal.xy * 2.0 - 1.0, normal.z);
}

// Noise picks one of many offsets of the texture for each patch of ground, and neighbouring picks
// cross-fade, so no repeat shows (Quilez, "Texture repetition", technique 3).
struct Picks {
    vec2 first_uv;
    vec2 second_uv;
    float blend;
};

Picks picks_at(vec2 uv) {
    // The noise's range is cut into this many picks. It spans many repeats of the texture, and is read
    // blurred so that a patch is not broken up by its finest octaves.
    const float PICKS = 14.0;
    const float NOISE_PERIOD_REPEATS = 32.0;
    const float NOISE_MIP = 1.5;
    // The part of the way between two picks in which they mix. Mixing costs contrast.
    const vec2 CROSS_FADE = vec2(0.3, 0.7);
    float pick = PICKS * textureLod(noise_texture, uv / NOISE_PERIOD_REPEATS, NOISE_MIP).r;
    const vec2 STRIDE = vec2(0.7549, 0.5698);  // the R2 sequence, which keeps the offsets apart
    return Picks(uv + floor(pick) * STRIDE, uv + (floor(pick) + 1.0) * STRIDE, smoothstep(CROSS_FADE.x, CROSS_FADE.y, fract(pick)));
}

// Stones cannot fade. One pick sinks as the other rises instead, and the higher is seen. These are
// their heights.
vec2 sunk_heights(Picks picks, float first, float second) {
    const float SINKING = 0.08;  // twice what both have sunk half way
    vec2 gone = vec2(picks.blend, 1.0 - picks.blend);
    return vec2(first, second) - SINKING * gone * gone / (gone.yx + 1e-3);
}

Texel untiled_texel(MaterialLayer layer, vec2 uv, float footprint) {
    Picks picks = picks_at(uv);
    Texel a = layer_texel(layer.image, picks.first_uv, footprint);
    Texel b = layer_texel(layer.image, picks.second_uv, footprint);
    float blend = picks.blend;
    if (layer.relief_m > 0.0) {
        const float SEAM = 0.01;  // the difference in height over which they mix
        vec2 heights = sunk_heights(picks, a.height, b.height);
        blend = ramp(-SEAM, SEAM, heights.y - heights.x);
    }
    return Texel(mix(a.albedo, b.albedo, blend), mix(a.height, b.height, blend), mix(a.bump, b.bump, blend), mix(a.occlusion, b.occlusion, blend));
}

// The texture again at larger scales gives relief and mottling where the first has averaged away.
Texel scaled_texel(MaterialLayer layer, vec2 at, float footprint_m) {
    const float SCALE_STEP = 8.0;
    const float MAX_SCALE = 100.0;  // which allows two steps
    // A scale fades in as a pixel grows to this share of its repeat, before which it would look blurred.
    const vec2 FADE_IN_FOOTPRINT = vec2(0.0002, 0.0015);
    const float STRENGTH = 0.75;  // by eye: more mottles far ground more
    const float RELIEF_BUMP = 0.3;  // among clods that stand up, larger ones that lay flat would be streaks
    vec2 uv = at * layer.repeats_per_m;
    float footprint = footprint_m * layer.repeats_per_m;
    Texel texel = untiled_texel(layer, uv, footprint);
    for (float scale = SCALE_STEP; scale < MAX_SCALE; scale *= SCALE_STEP) {
        float share = STRENGTH * smoothstep(FADE_IN_FOOTPRINT.x, FADE_IN_FOOTPRINT.y, footprint / scale);
        if (share == 0.0 || frame.has_fine_detail == 0u) break;
        Texel broad = untiled_texel(layer, uv / scale, max(footprint / scale, layer.broad_blur));
        texel.albedo *= mix(vec3(1.0), broad.albedo / layer.mean_albedo, share);
        texel.bump += broad.bump * (layer.relief_m > 0.0 ? RELIEF_BUMP * share : share);
    }
    return texel;
}

MaterialLayer layer_on(Surface surface, uint material, MaterialPoint point, vec4 noise) {
    float altitude_m = surface.position.y + float(frame.origin.y);
    return materials[material].layers[top_layer(material, point, altitude_m, acos(clamp(surface.normal.y, -1.0, 1.0)), noise)];
}

// Triplanar mapping: the texture is projected along the axes that the normal favours, so it does not
// stretch on cliffs.
vec3 axis_shares(vec3 normal) {
    // An axis counts only beyond this cosine, so ground under 30 degrees takes one projection. It must
    // be less than 1 / sqrt 3, or some normals would take none.
    const float MIN_AXIS_COSINE = 0.5;
    vec3 shares = max(abs(normal) - MIN_AXIS_COSINE, 0.0);
    shares *= shares;
    return shares / (shares.x + shares.y + shares.z);
}

// The directions of u and v in the projection along an axis.
mat2x3 texture_axes(int axis) {
    return mat2x3(axis == 0 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0), axis == 1 ? vec3(0.0, 0.0, 1.0) : -UP);
}

// Fills in a surface's colour, gloss, occlusion and bumped normal. `shares` weigh the projections.
void apply_layer(inout Surface surface, MaterialLayer layer, vec3 shares, MaterialPoint point, vec4 noise) {
    vec3 albedo = vec3(0.0);
    vec3 bump = vec3(0.0);
    float occlusion = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        if (shares[axis] == 0.0) continue;
        mat2x3 axes = texture_axes(axis);
        Texel texel = scaled_texel(layer, point.at * axes, point.footprint_m);
        albedo += texel.albedo * shares[axis];
        bump += axes * texel.bump * shares[axis];
        occlusion += texel.occlusion * shares[axis];
    }
    surface.albedo = min(albedo * layer.tint, MAX_MATERIAL_ALBEDO);
    surface.normal = normalize(surface.normal + bump - surface.normal * dot(bump, surface.normal));
    surface.gloss = layer.gloss;
    surface.occlusion *= occlusion;

    // The shore is darker and glossier where waves have wetted it.
    const vec2 DRIES_M = vec2(0.05, 0.45);  // above the water
    const float WET_LINE_SHIFT_M = 0.3;     // for each unit of noise
    const float WET_DARKENING = 0.45;
    const float WET_GLOSS = 0.65;
    float wet = fade_out(DRIES_M.x, DRIES_M.y, surface.position.y - terrain_frame.water_level_m + WET_LINE_SHIFT_M * noise.x);
    surface.albedo *= 1.0 - WET_DARKENING * wet;
    surface.gloss = mix(surface.gloss, WET_GLOSS, wet);
}

// Covers a surface with the strongest of the materials that meet there.
void apply_material(inout Surface surface, MaterialMix mixed) {
    MaterialPoint point = material_point(surface.position, surface.normal);
    vec4 noise = border_noise(point);
    MaterialLayer layer = layer_on(surface, strongest_material(mixed, noise), point, noise);
    apply_layer(surface, layer, axis_shares(surface.normal), point, noise);
}

#endif
