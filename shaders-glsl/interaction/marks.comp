#version 460
// Works out the state of a tile's marks from their ages, as `world/simulation/marks/state.rs` does, and
// draws its mean into one level. A column of groups takes a job.
//
// A level has two layers, in which all is weighted by its cover, so that it filters:
//   cut, its height, its age, burnt          lean along X and Z, its growth since the last frame, heat

#include "interaction/field.glsl"
#include "lib/hash.glsl"

layout(local_size_x = MARK_GROUP) in;

layout(binding = BIND_MARK_JOBS) readonly buffer MarkJobs { MarkJob jobs[]; };
layout(binding = BIND_MARK_RECORDS) readonly buffer MarkRecords { uint records[]; };
layout(binding = BIND_FIELDS, rgba16f) writeonly uniform image2DArray fields;

const int TILE_TEXELS = 1 << MARK_TILE_LEVEL;
const int TILE_CELLS = TILE_TEXELS >> MARK_FIRE_LEVEL;

float age_of(uint word) { return interaction_frame.mark_time_s - uintBitsToFloat(records[word]); }
float left(float age_s, float regrowth_hz) { return 1.0 - saturate(age_s * regrowth_hz); }

float flat_at(float age_s, vec2 from_to) { return mix(from_to.x, from_to.y, smoothstep(0.0, FALL_S, age_s)) * left(age_s - FALL_S, interaction_frame.regrowth_hz.z); }

// A palette's entry is four words: the cut's time and height, the flattening's time, and its three bytes.
mat2x4 texel_state(uint job, ivec2 texel) {
    uint index = uint(texel.y * TILE_TEXELS + texel.x);
    uint entry = jobs[job].palette;
    if (jobs[job].indices != NO_RECORD) entry += 4u * bitfieldExtract(records[jobs[job].indices + index / 2u], 16 * int(index & 1u), 16);
    float cut_age_s = age_of(entry);
    float cut = step(0.0, cut_age_s) * left(cut_age_s, interaction_frame.regrowth_hz.x);
    float flat_age_s = age_of(entry + 2u);
    vec3 bytes = unpackUnorm4x8(records[entry + 3u]).xyz;
    float lean = FLAT_LEAN * flat_at(flat_age_s, bytes.yz);
    float growth = lean - FLAT_LEAN * flat_at(flat_age_s - interaction_frame.step_s, bytes.yz);
    // Held a little past the landing, so that it was the same a frame ago.
    return mat2x4(cut * vec4(1.0, uintBitsToFloat(records[entry + 1u]), clamp(cut_age_s, 0.0, FLIGHT_S + 1.0), 0.0),
                  vec4(unit_at(bytes.x * (TAU * 255.0 / 256.0)) * lean, growth, 0.0));
}

// How far a cell has burnt, that less what has grown back, and its heat. It may lie in a neighbour.
vec3 cell_state(uint job, ivec2 cell) {
    ivec2 neighbour = (cell + TILE_CELLS) / TILE_CELLS;
    uint fires = jobs[job].fires[3 * neighbour.y + neighbour.x];
    if (fires == NO_RECORD) return vec3(0.0);
    cell &= TILE_CELLS - 1;
    float age_s = age_of(fires + uint(cell.y * TILE_CELLS + cell.x));
    float burnt = smoothstep(0.0, BURN_S, age_s);
    float warm = 1.0 - sqrt(smoothstep(0.0, COOL_S, age_s));
    return vec3(burnt, burnt * left(age_s - BURN_S, interaction_frame.regrowth_hz.y), smoothstep(0.0, FALL_S, age_s) * warm * warm * warm);
}

// Burnt and heat between cells. The edge is a ragged contour that lies inside the burnt ones.
vec2 smooth_fire(uint job, vec2 texel) {
    const float RAGGED_TEXELS = 2.0;
    vec2 at = texel / float(1 << MARK_FIRE_LEVEL) - 0.5;
    ivec2 cell = ivec2(floor(at));
    vec2 f = at - floor(at);
    vec3 state = mix(mix(cell_state(job, cell), cell_state(job, cell + ivec2(1, 0)), f.x),
                     mix(cell_state(job, cell + ivec2(0, 1)), cell_state(job, cell + 1), f.x), f.y);
    float edge = 0.63 + 0.13 * gradient_noise((vec2((jobs[job].tile & 15) * TILE_TEXELS) + texel) / RAGGED_TEXELS, 256, 1u);
    return vec2(ramp(edge - 0.1, edge + 0.2, state.x) * state.y / (state.x + 1e-6), state.z);
}

void draw_texel(uint job, ivec2 texel) {
    const int MAX_TAPS = 4;  // along a side
    int level = jobs[job].level;
    int width = 1 << min(level, MARK_TILE_LEVEL);
    int taps = min(width, MAX_TAPS);
    mat2x4 sum = mat2x4(0.0);
    for (int tap = 0; tap < taps * taps; tap++) {
        // Each row of taps is staggered, so that a thin straight track cannot slip between them all.
        ivec2 step = ivec2(tap % taps, tap / taps);
        ivec2 at = texel * width + (step * width + step.yx * (width / taps)) / taps;
        mat2x4 state = texel_state(job, at);
        vec2 fire = level < MARK_FIRE_LEVEL ? smooth_fire(job, vec2(at) + 0.5) : cell_state(job, at >> MARK_FIRE_LEVEL).yz;
        state[0].w = fire.x;
        state[1].w = fire.y;
        sum += state;
    }
    sum *= jobs[job].share * fade_out(0.0, FADE_S, interaction_frame.mark_time_s - jobs[job].fading_s) / float(taps * taps);
    ivec2 place = ((jobs[job].tile * TILE_TEXELS >> level) + texel) & (FIELD_SIDE - 1);
    imageStore(fields, ivec3(place, LAYER_MARKS + 2 * level), sum[0]);
    imageStore(fields, ivec3(place, LAYER_MARKS + 2 * level + 1), sum[1]);
}

void main() {
    for (uint job = gl_WorkGroupID.x; job < interaction_frame.mark_job_count; job += gl_NumWorkGroups.x) {
        int side = max(TILE_TEXELS >> jobs[job].level, 1);
        for (uint index = gl_WorkGroupID.y * MARK_GROUP + gl_LocalInvocationIndex; index < side * side; index += gl_NumWorkGroups.y * MARK_GROUP) {
            draw_texel(job, ivec2(index % side, index / side));
        }
    }
}
