// The record of one plant, and how it carries the points of its specimen into the world.
#ifndef PLANTS_PLANT
#define PLANTS_PLANT

#include "grass/strip.glsl"
#include "plants/shared.glsl"

layout(binding = BIND_PLANT_SPECIES) readonly buffer PlantSpeciesTable { PlantSpecies plant_species[]; };

struct Plant {
    vec3 root;
    uint species;
    uint specimen;
    float facing;   // radians
    float hue;      // from 0 to 1, as a blade's `clump_color`
    float dryness;  // as a site's
    float scale;
    float stretch;   // multiplies its height alone
    float lod_fade;  // multiplies its widths
    // Its lean along X and Z, in this frame and the last.
    vec2 push;
    vec2 previous_push;
    vec2 slope;
    float wind_strength;
    bool is_flying;  // a clipping in the air, whose root of the last frame is that of the next record
};

const float MAX_DRYNESS = 4.0;
const float MAX_SLOPE = 2.0;

//   traits   species (5), specimen (5), hue (6), facing (8), dryness (8)
//   state.x  scale, LOD fade (half floats)    state.z  previous push (2 x 16)
//   state.y  push (2 x 16)                    state.w  slope (2 x 8), stretch, wind (8 each)
// The fade of a clipping in the air is negative.
PackedPlant pack_plant(Plant plant) {
    uint traits = plant.species | plant.specimen << 5 | uint(plant.hue * 63.0 + 0.5) << 10
                | packUnorm4x8(vec4(0.0, 0.0, plant.facing / TAU, 0.5 + 0.5 * plant.dryness / MAX_DRYNESS));
    return PackedPlant(plant.root, traits,
                       uvec4(packHalf2x16(vec2(plant.scale, plant.is_flying ? -plant.lod_fade : plant.lod_fade)), packSnorm2x16(plant.push / MAX_PUSH),
                             packSnorm2x16(plant.previous_push / MAX_PUSH),
                             packSnorm4x8(vec4(plant.slope / MAX_SLOPE, plant.stretch - 1.0, plant.wind_strength))));
}

Plant unpack_plant(PackedPlant bits) {
    vec4 traits = unpackUnorm4x8(bits.traits);
    vec2 size = unpackHalf2x16(bits.state.x);
    vec4 rest = unpackSnorm4x8(bits.state.w);
    return Plant(bits.root, bitfieldExtract(bits.traits, 0, 5), bitfieldExtract(bits.traits, 5, 5), traits.z * TAU,
                 float(bitfieldExtract(bits.traits, 10, 6)) / 63.0, (2.0 * traits.w - 1.0) * MAX_DRYNESS,
                 size.x, 1.0 + rest.z, abs(size.y), unpackSnorm2x16(bits.state.y) * MAX_PUSH,
                 unpackSnorm2x16(bits.state.z) * MAX_PUSH, rest.xy * MAX_SLOPE, rest.w, size.y < 0.0);
}

// A plant's cut has a place for each height up to this many times its specimen's, finest near the ground.
const float TALLEST_ORGAN = 1.3;

uint cut_place(uint kind, float height_m) {
    return clamp(uint(sqrt(height_m / (TALLEST_ORGAN * plant_species[kind].height_m)) * float(CUT_PLACES) + 0.5), 1u, CUT_PLACES);
}

float cut_height_m(uint kind, uint place) { return square(float(place) / float(CUT_PLACES)) * TALLEST_ORGAN * plant_species[kind].height_m; }

// A plant at one instant. It is one smooth warp of space, so every part stays on what bears it.
struct Stance {
    vec3 root;
    vec2 turn;  // its facing, times its scale
    float rise;
    vec2 slope;
    vec2 base_lean;
    vec2 lean_per_m;  // of height
};

Stance stance_of(Plant plant, vec2 push) {
    // A light push bends the top, which leans this many times as far as the foot. A heavy one
    // presses the whole plant from the root.
    const float FOOT_SHARE = 0.3;
    float foot = mix(FOOT_SHARE, 1.0, flatness(push));
    return Stance(plant.root, unit_at(plant.facing) * plant.scale, plant.scale * plant.stretch, plant.slope,
                  push * foot, push * ((1.0 - foot) / (plant_species[plant.species].height_m * plant.scale * plant.stretch)));
}

// From its specimen's space to the plant's size and facing, upright and about its root.
vec3 turned(Stance stance, vec3 v) {
    vec2 level = stance.turn * v.x + perpendicular(stance.turn) * v.z;
    return vec3(level.x, v.y * stance.rise, level.y);
}

// Each `turned` point swings about the ground below it, so heights keep their lengths.
vec3 leaned_point(Stance stance, vec3 offset) {
    // Short of flat, so that pressed organs still lie in order.
    const float FLATTEST = 1.48;
    vec2 lean = stance.base_lean + stance.lean_per_m * offset.y;
    lean *= min(FLATTEST * inversesqrt(dot(lean, lean) + 1e-9), 1.0);
    float square_angle = dot(lean, lean);
    // The series of sin(x) / x and cos(x).
    offset.xz += lean * (offset.y * (1.0 - square_angle * (1.0 / 6.0 - square_angle / 120.0)));
    offset.y = offset.y * (1.0 - square_angle * (0.5 - square_angle / 25.0)) + dot(stance.slope, offset.xz);
    return stance.root + offset;
}

vec3 posed_point(Stance stance, vec3 point) { return leaned_point(stance, turned(stance, point)); }

#endif
