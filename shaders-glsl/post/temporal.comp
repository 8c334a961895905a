#version 460
// Anti-aliasing and upscaling, in time where it can be and in space where it cannot.
//
// Each frame's jittered samples are filtered into the pixel and added to a history, whose alpha
// counts the frames in it. Where blades slide past each other the history is dropped, since it would
// smear, and the pixel is rebuilt from the blades' outlines instead. Stills are `accumulate.comp`'s.

#include "lib/catmull_rom.glsl"
#include "lib/outline.glsl"
#include "post/pixel_filter.glsl"

layout(binding = BIND_MOTION) uniform sampler2D motions;
layout(binding = BIND_DEPTH) uniform sampler2D depths;
layout(binding = BIND_OUTLINES) uniform sampler2D outlines;
layout(binding = BIND_HISTORY) uniform sampler2D history;

shared vec2 tile_motions[TILE_SIDE * TILE_SIDE];
shared float tile_depths[TILE_SIDE * TILE_SIDE];
shared vec4 tile_outlines[TILE_SIDE * TILE_SIDE];

// The most frames that history may hold in a pixel that moves.
const float MOVING_FRAMES = 2.4;
// Neighbours that slide past each other by this much in a frame halve that number.
const float SHEAR_PX = 0.16;

// One blade is hit by several samples. Counting the farther ones as deeper, by this many
// pixels' widths, makes the closest of them give the colour.
const float CLOSENESS = 160.0;
// A score is a positive whole number, with its sample's index in its lowest bits.
const int INDICES = 16;
const float STEPS = 256.0;

// The score of a sample at the middle one. `per_depth` is 1 over the depth of that.
int score_of(Around around, ivec2 at, float per_depth) {
    // Depths are compared up to this many pixels' widths, so that the sky's has a finite score.
    const float DEEPEST = 1200.0;
    float nearness = 2.0 * DEEPEST + clamp((tile_depths[place_of(around, at)] * per_depth - 1.0) * frame.focal_px, -DEEPEST, DEEPEST);
    return int(STEPS * (nearness - CLOSENESS * dot(vec2(at), vec2(at)))) * INDICES + 3 * at.y + at.x + 4;
}

// Supersamples the pixel without drawing or shading any more: each of a few points, spread as the
// filter is, takes the colour of the nearest blade round about whose outline covers it. A blade is
// long, so one that crosses the pixel has nearly always been hit by one of the nine samples.
vec3 rebuilt_from_outlines(Around around, vec3 otherwise) {
    const int POINTS = 8;
    float filter_px = FILTER_PX * (IS_UPSCALING ? sqrt(frame_scale().y) : 1.0);
    float per_depth = 1.0 / max(tile_depths[around.place], 1e-9);
    vec2 points_px[POINTS];
    ivec2 pulls[POINTS];
    int best[POINTS];
    for (int point = 0; point < POINTS; point++) {
        // The inverse of the Gaussian's radial distribution, as in the Box-Muller transform.
        float radius = sqrt(-2.0 * log(1.0 - (float(point) + 0.5) / float(POINTS)));
        points_px[point] = unit_at(GOLDEN_ANGLE * float(point)) * (radius * filter_px) - around.offset_px;
        // Of |point - sample|^2, only the cross term depends on both.
        pulls[point] = ivec2(2.0 * CLOSENESS * STEPS * points_px[point]) * INDICES;
        // A sample without an outline covers what lies nearer to it than to any other.
        ivec2 at = clamp(ivec2(round(points_px[point])), -1, 1);
        best[point] = is_strip(tile_outlines[place_of(around, at)]) ? 0 : score_of(around, at, per_depth) + at.x * pulls[point].x + at.y * pulls[point].y;
    }
    for (int index = 0; index < 9; index++) {
        ivec2 at = neighbour(index);
        vec4 outline = tile_outlines[place_of(around, at)], band = outline_band(outline, vec2(at));
        if (!is_strip(outline)) band.w = -1.0;
        int score = score_of(around, at, per_depth);
        for (int point = 0; point < POINTS; point++) {
            if (band_covers(band, points_px[point])) best[point] = max(best[point], score + at.x * pulls[point].x + at.y * pulls[point].y);
        }
    }
    vec3 sum = vec3(0.0);
    for (int point = 0; point < POINTS; point++) sum += best[point] == 0 ? otherwise : tile_colors[place_of(around, best[point] & (INDICES - 1))];
    return sum / float(POINTS);
}

// From 0 where no sample round about has an outline, to 1 where enough have.
float outlined_share(Around around) {
    const float ENOUGH = 6.0;
    float count = 0.0;
    for (int index = 0; index < 9; index++) count += float(is_strip(tile_outlines[place_of(around, index)]));
    return min(count / ENOUGH, 1.0);
}

// A pixel of grass holds several blades. Its history follows the brightest, whose error would show most.
vec2 leading_motion_px(Around around) {
    const float WIDTH = 2.2;
    mat3 weights = filter_weights(around.offset_px, WIDTH);
    vec3 sum = vec3(0.0);
    for (int index = 0; index < 9; index++) {
        int place = place_of(around, index);
        sum += vec3(tile_motions[place], 1.0) * (weights[index / 3][index % 3] * (square(luminance(tile_colors[place])) + 1e-12));
    }
    return sum.xy / sum.z;
}

// What a moving pixel's history is still good for.
vec4 reprojected_history(ivec2 pixel, Around around) {
    vec2 motion_px = leading_motion_px(around);
    vec2 previous_px = vec2(pixel) + 0.5 + (IS_UPSCALING ? motion_px / frame_scale() : motion_px);
    if (is_outside_output(ivec2(floor(previous_px)))) return vec4(0.0);

    vec3 mean = vec3(0.0);
    vec3 mean_square = vec3(0.0);
    float shear = 0.0;
    for (int index = 0; index < 9; index++) {
        vec2 slide_px = tile_motions[place_of(around, index)] - motion_px;
        vec3 color = tile_colors[place_of(around, index)];
        mean += color / 9.0;
        mean_square += color * color / 9.0;
        shear += dot(slide_px, slide_px) / (9.0 * square(SHEAR_PX));
    }
    // History is clamped to a box round the neighbours' mean (Salvi, "An Excursion in Temporal
    // Supersampling", 2016). A wider box flickers less, and a narrower one leaves fewer ghosts.
    const float RESTING_SIGMAS = 3.0;
    const float MOVING_SIGMAS = 1.3;
    const float MOVING_PX = 0.1;    // in a frame; this counts as wholly in motion
    const float MIN_SPREAD = 0.02;  // as a share of the mean, so that a flat colour keeps some history
    // A sharp filter, so that history does not blur as it is moved again and again.
    vec4 past = max(catmull_rom(history, previous_px / vec2(post_frame.size_px)), 0.0);
    float moving = smoothstep(0.0, MOVING_PX, length(motion_px));
    vec3 spread = sqrt(max(mean_square - mean * mean, 0.0)) * mix(RESTING_SIGMAS, MOVING_SIGMAS, moving) + MIN_SPREAD * mean;
    return vec4(clamp(past.rgb, mean - spread, mean + spread), min(past.a, mix(RESTING_FRAMES, MOVING_FRAMES, moving) / (1.0 + shear)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    for (int place = int(gl_LocalInvocationIndex); place < TILE_SIDE * TILE_SIDE; place += int(GROUP_SIDE * GROUP_SIDE)) {
        ivec2 texel;
        if (!find_texel(place, texel)) continue;
        tile_colors[place] = texelFetch(radiances, texel, 0).rgb;
        tile_motions[place] = texelFetch(motions, texel, 0).xy;
        tile_depths[place] = texelFetch(depths, texel, 0).x;
        tile_outlines[place] = texelFetch(outlines, texel, 0);
    }
    barrier();
    if (is_outside_output(pixel)) return;
    Around around = samples_around(pixel);
    vec4 past = frame.history == HISTORY_MOVING ? reprojected_history(pixel, around) : vec4(0.0);
    vec4 current = filtered_samples(around, past.a);
    float frames = past.a + current.w;

    // The outlines stand in for history until it holds a few frames. They only estimate coverage, so
    // some of the filtered samples always stay.
    const vec2 REBUILT_FRAMES = vec2(1.5, 4.0);
    const float MAX_REBUILT = 0.54;
    float rebuilt = frame.history == HISTORY_MOVING && frame.has_fine_detail != 0u
                  ? MAX_REBUILT * fade_out(REBUILT_FRAMES.x, REBUILT_FRAMES.y, frames) : 0.0;
    if (rebuilt > 0.0) rebuilt *= outlined_share(around);
    if (rebuilt > 0.0) current.rgb = mix(current.rgb, rebuilt_from_outlines(around, current.rgb), rebuilt);
    store_resolved(pixel, mix(past.rgb, current.rgb, current.w / frames), frames);
}
