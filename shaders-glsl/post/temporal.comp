#version 460
// Anti-aliasing, in time where it can be and in space where it cannot.
//
// Each frame's jittered samples are filtered into the pixel and added to a history, whose alpha
// counts the frames in it. Where blades slide past each other the history is dropped, since it would
// smear, and the pixel is rebuilt from the blades' outlines instead. Stills are `accumulate.comp`'s.

#include "lib/catmull_rom.glsl"
#include "lib/outline.glsl"
#include "post/pixel_filter.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_MOTION) uniform sampler2D motions;
layout(binding = BIND_DEPTH) uniform sampler2D depths;
layout(binding = BIND_OUTLINES) uniform sampler2D outlines;
layout(binding = BIND_HISTORY) uniform sampler2D history;

// The most frames that history may hold in a pixel that moves.
const float MOVING_FRAMES = 2.866;
// Neighbours that slide past each other by this much in a frame halve that number.
const float SHEAR_PX = 0.121;

// Supersamples the pixel without drawing or shading any more: each of a few points, spread as the
// filter is, takes the colour of the nearest blade round about whose outline covers it. A blade is
// long, so one that crosses the pixel has nearly always been hit by one of the nine samples.
vec3 rebuilt_from_outlines(vec3 otherwise) {
    const int POINTS = 8;
    // One blade is hit by several samples. Counting the farther ones as deeper, by this many
    // pixels' widths, makes the closest of them give the colour.
    const float CLOSENESS = 40.0;
    // A sample without an outline covers what lies nearer to it than to any other, roughly.
    const float CELL_PX = 0.6;
    // Depths are compared up to this many pixels' widths, so that the sky's has a finite score.
    const float DEEPEST = 400.0;

    vec2 points_px[POINTS];
    float best[POINTS];
    vec3 found[POINTS];
    for (int point = 0; point < POINTS; point++) {
        // The inverse of the Gaussian's radial distribution, as in the Box-Muller transform.
        float radius = sqrt(-2.0 * log(1.0 - (float(point) + 0.5) / float(POINTS)));
        points_px[point] = unit_at(GOLDEN_ANGLE * float(point)) * (radius * FILTER_PX) - frame.jitter_px;
        best[point] = -2.0 * DEEPEST;
        found[point] = otherwise;
    }
    float own_depth = max(texelFetch(depths, texels[4], 0).x, 1e-9);
    for (int index = 0; index < 9; index++) {
        vec4 outline = texelFetch(outlines, texels[index], 0);
        float nearness = clamp((texelFetch(depths, texels[index], 0).x / own_depth - 1.0) * frame.focal_px, -DEEPEST, DEEPEST);
        for (int point = 0; point < POINTS; point++) {
            vec2 offset_px = points_px[point] - vec2(neighbour(index));
            float apart = dot(offset_px, offset_px);
            float score = nearness - CLOSENESS * apart;
            if (score > best[point] && (is_strip(outline) ? outline_covers(outline, offset_px) : apart < square(CELL_PX))) {
                best[point] = score;
                found[point] = colors[index];
            }
        }
    }
    vec3 sum = vec3(0.0);
    for (int point = 0; point < POINTS; point++) sum += found[point];
    return sum / float(POINTS);
}

// From 0 where no sample round about has an outline, to 1 where enough have.
float outlined_share() {
    const float ENOUGH = 6.0;
    float count = 0.0;
    for (int index = 0; index < 9; index++) count += float(is_strip(texelFetch(outlines, texels[index], 0)));
    return min(count / ENOUGH, 1.0);
}

// What a moving pixel's history is still good for.
vec4 reprojected_history(ivec2 pixel) {
    vec2 motion_px = texelFetch(motions, pixel, 0).xy;
    vec2 previous_px = vec2(pixel) + 0.5 + motion_px;
    if (is_outside_output(ivec2(floor(previous_px)))) return vec4(0.0);

    vec3 mean = vec3(0.0);
    vec3 mean_square = vec3(0.0);
    float shear = 0.0;
    for (int index = 0; index < 9; index++) {
        vec2 slide_px = texelFetch(motions, texels[index], 0).xy - motion_px;
        mean += colors[index] / 9.0;
        mean_square += colors[index] * colors[index] / 9.0;
        shear += dot(slide_px, slide_px) / (9.0 * square(SHEAR_PX));
    }
    // History is clamped to a box round the neighbours' mean (Salvi, "An Excursion in Temporal
    // Supersampling", 2016). A wider box flickers less, and a narrower one leaves fewer ghosts.
    const float RESTING_SIGMAS = 3.0;
    const float MOVING_SIGMAS = 1.85;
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
    if (is_outside_output(pixel)) return;
    gather_samples(pixel);
    vec4 past = frame.history == HISTORY_MOVING ? reprojected_history(pixel) : vec4(0.0);
    vec4 current = filtered_samples();
    float frames = past.a + current.w;

    // The outlines stand in for history until it holds a few frames. They only estimate coverage, so
    // some of the filtered samples always stay.
    const vec2 REBUILT_FRAMES = vec2(1.5, 4.0);
    const float MAX_REBUILT = 0.54;
    float rebuilt = frame.history == HISTORY_MOVING && frame.has_fine_detail != 0u
                  ? MAX_REBUILT * fade_out(REBUILT_FRAMES.x, REBUILT_FRAMES.y, frames) : 0.0;
    if (rebuilt > 0.0) rebuilt *= outlined_share();
    if (rebuilt > 0.0) current.rgb = mix(current.rgb, rebuilt_from_outlines(current.rgb), rebuilt);
    store_resolved(pixel, mix(past.rgb, current.rgb, current.w / frames), frames);
}
