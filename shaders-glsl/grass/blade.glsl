// The blade record, and where each bin keeps its records.
#ifndef GRASS_BLADE
#define GRASS_BLADE

#include "grass/bins.glsl"
#include "grass/species.glsl"

struct Blade {
    vec3 root;
    float height_m;  // its length
    float width_m;
    float facing;    // angles are radians
    float tilt;
    float bend;
    float side_curve;
    uint species;
    bool is_stalk;
    float hash;
    float age;
    float clump_color;
    // The lean that wind and trampling add, along X and Z, in this frame and the last.
    vec2 push;
    vec2 previous_push;
    vec3 ground_normal;
    float wind_strength;
    float previous_scale;  // its height last frame, relative to now
    float uncut;           // the share of a whole leaf's outline that is left
    vec3 flown_m;          // how far it has moved since the last frame, if it is a clipping in the air
};

// Roots lie on lattices fixed in the world, so that rounding never moves one as the eye moves.
// 22, 20 and 22 bits reach 2 km from the origin.
const vec3 ROOT_STEPS_PER_M = vec3(1024.0, 256.0, 1024.0);
// What the packed fields span: facing, tilt, bend and side curve, then the push, all in radians.
const vec4 ANGLE_RANGES = vec4(TAU, 0.5 * PI, PI, PI);
const float MAX_PUSH = 2.0;
// The largest change of height in one frame that motion vectors follow, as a share of the height.
const float MAX_SCALE_CHANGE = 0.1;
// A clipping in the air has this for its cut, and its flight of up to this distance in `state.w`.
const uint IN_FLIGHT = 63u;
const float MAX_FLOWN_M = 0.15;

//   shape.x  root x (22), low bits of root y (10)    state.x  species (5), stalk (1), hash (6), age (6),
//   shape.y  root z (22), high bits of root y (10)            cut (6), clump colour (8)
//   shape.z  height, width (half floats)             state.y  push (2 x 16)
//   shape.w  facing, tilt, bend, side curve (8 each) state.z  previous push (2 x 16)
//                                                    state.w  ground normal (2 x 8), wind, scale (8 each)
PackedBlade pack_blade(Blade blade) {
    uvec3 root = uvec3(ivec3(round(blade.root * ROOT_STEPS_PER_M)));
    vec4 angles = vec4(blade.facing, blade.tilt, blade.bend, blade.side_curve + 0.5 * PI) / ANGLE_RANGES;
    bool is_flying = blade.flown_m != vec3(0.0);
    uint cut = is_flying ? IN_FLIGHT : uint(ceil((1.0 - blade.uncut) * float(IN_FLIGHT - 1u)));
    uint traits = blade.species | uint(blade.is_stalk) << 5 | uint(blade.hash * 64.0) << 6
                | uint(blade.age * 63.0 + 0.5) << 12 | cut << 18
                | packUnorm4x8(vec4(0.0, 0.0, 0.0, blade.clump_color));
    float scale_change = (blade.previous_scale - 1.0) / MAX_SCALE_CHANGE;
    return PackedBlade(
        uvec4(bitfieldInsert(root.x, root.y, 22, 10), bitfieldInsert(root.z, root.y >> 10, 22, 10),
              packHalf2x16(vec2(blade.height_m, blade.width_m)), packUnorm4x8(vec4(fract(angles.x), angles.yzw))),
        uvec4(traits, packSnorm2x16(blade.push / MAX_PUSH), packSnorm2x16(blade.previous_push / MAX_PUSH),
              packSnorm4x8(is_flying ? vec4(blade.flown_m / MAX_FLOWN_M, 0.0) : vec4(blade.ground_normal.xz, blade.wind_strength, scale_change))));
}

Blade unpack_blade(PackedBlade bits) {
    Blade blade;
    ivec2 root = ivec2(bits.shape.xy);
    int root_y = (root.y >> 22) << 10 | int(bits.shape.x >> 22);
    blade.root = vec3(bitfieldExtract(root.x, 0, 22), root_y, bitfieldExtract(root.y, 0, 22)) / ROOT_STEPS_PER_M;
    vec2 size = unpackHalf2x16(bits.shape.z);
    blade.height_m = size.x;
    blade.width_m = size.y;
    vec4 angles = unpackUnorm4x8(bits.shape.w) * ANGLE_RANGES;
    blade.facing = angles.x;
    blade.tilt = angles.y;
    blade.bend = angles.z;
    blade.side_curve = angles.w - 0.5 * PI;

    blade.species = bitfieldExtract(bits.state.x, 0, 5);
    blade.is_stalk = bitfieldExtract(bits.state.x, 5, 1) != 0u;
    blade.hash = (float(bitfieldExtract(bits.state.x, 6, 6)) + 0.5) / 64.0;
    blade.age = float(bitfieldExtract(bits.state.x, 12, 6)) / 63.0;
    blade.clump_color = unpackUnorm4x8(bits.state.x).w;
    blade.push = unpackSnorm2x16(bits.state.y) * MAX_PUSH;
    blade.previous_push = unpackSnorm2x16(bits.state.z) * MAX_PUSH;
    vec4 rest = unpackSnorm4x8(bits.state.w);
    uint cut = bitfieldExtract(bits.state.x, 18, 6);
    blade.uncut = cut == IN_FLIGHT ? 1.0 : 1.0 - float(cut) / float(IN_FLIGHT);
    blade.flown_m = cut == IN_FLIGHT ? rest.xyz * MAX_FLOWN_M : vec3(0.0);
    if (cut == IN_FLIGHT) rest = vec4(0.0);
    blade.ground_normal = vec3(rest.x, sqrt(max(1.0 - dot(rest.xy, rest.xy), 0.01)), rest.y);
    blade.wind_strength = rest.z;
    blade.previous_scale = 1.0 + rest.w * MAX_SCALE_CHANGE;
    return blade;
}

uint blade_index(uint bin, uint place) { return bin_index(bin, place, grass_frame.near_capacity, grass_frame.far_capacity); }
uint bin_capacity(uint bin) { return bin < BIN_FAR_HARDWARE ? grass_frame.near_capacity : grass_frame.far_capacity; }

#endif
