// Rock on distant ground, whose samples are too far apart to hold its shape. Shading breaks it into
// blocks of four sizes, each with its own face, and puts turf or snow on their ledges.
#ifndef TERRAIN_CRAGS
#define TERRAIN_CRAGS

#include "lib/hash.glsl"
#include "terrain/relief.glsl"

// The part of a solid that is nearest to one of a lattice of jittered points (Worley, "A Cellular
// Texture Basis Function", 1996).
struct Block {
    vec3 offset;  // from its point, in cells
    float edge;   // about how far it is to the next block, in cells
    vec4 traits;  // its own numbers, from -0.5 to 0.5
    float joint;  // a number from 0 to 1 that it shares with the next block
};

// The lattice repeats after `period` cells along X and Z. A point stays close enough to its corner
// of the lattice that the nearest is all but always among the eight round `at`.
Block block_at(vec3 at, float period) {
    const float JITTER = 0.8;
    vec3 low = floor(at);
    Block block = Block(vec3(0.0), 0.0, vec4(0.0), 0.0);
    vec2 least = vec2(1e9);  // the two least squared distances
    uvec2 hashes = uvec2(0u);
    for (int corner = 0; corner < 8; corner++) {
        vec3 cell = low + vec3(corner & 1, corner >> 1 & 1, corner >> 2);
        uint hash = hash_cell(ivec2(mod(cell.xz + 0.5, period)), uint(int(cell.y)) * GOLDEN_RATIO_STEP);
        vec3 offset = at - cell - (unit4(hash).xyz - 0.5) * JITTER;
        float squared = dot(offset, offset);
        if (squared < least.x) {
            least = vec2(squared, least.x);
            hashes = uvec2(hash, hashes.x);
            block.offset = offset;
        } else if (squared < least.y) {
            least.y = squared;
            hashes.y = hash;
        }
    }
    block.edge = sqrt(least.y) - sqrt(least.x);
    block.traits = unit4(hash_mix(hashes.x)) - 0.5;
    block.joint = unit4(hashes.x ^ hashes.y).w;
    return block;
}

struct Crag {
    vec3 tilt;     // to add to the normal
    float hollow;  // from 0 on an open face to 1 deep in a gully
    float tone;    // round 0; more is paler
    float seen;    // from 0 near by, where the ground's own shape is seen, to 1
};

Crag crag_at(MaterialPoint point, float altitude_m, float distance_m, vec4 noise) {
    // Blocks to a period of the materials, for each size: 186 m wide down to 9 m.
    const vec4 COUNTS = vec4(22.0, 60.0, 164.0, 450.0);
    // Buttresses are tall, and the smallest blocks lie in beds.
    const vec4 WIDTH_OVER_HEIGHT = vec4(0.22, 0.27, 0.4, 0.8);
    // Small blocks count for less, or a face would look like a heap of pebbles.
    const vec4 STRENGTHS = vec4(1.0, 0.95, 0.7, 0.5);
    // Beds rise by this much for each metre along X, give or take.
    const float DIP = 0.3;
    // A size fades in between these distances, and out between these footprints, in its own widths.
    const vec2 FADE_IN_DISTANCE = vec2(1.5, 5.0);
    const vec2 FADE_OUT_FOOTPRINT = vec2(0.25, 0.7);
    // All by eye. How far a block's face is turned at random, and how much it bulges.
    const float FACETING = 0.8, BULGE = 0.9;
    // How far noise bends the joints, in widths, and the widest that one opens.
    const float WARP = 0.55, JOINT_WIDTH = 0.42;

    Crag crag = Crag(vec3(0.0), 0.0, 0.0, 0.0);
    const float FOLD_M = float(MATERIAL_PERIOD_M) / TAU;
    vec3 at = vec3(point.at.x, altitude_m + DIP * FOLD_M * sin(point.at.x / FOLD_M), point.at.z);
    vec2 flat_at = at.xz + altitude_m * vec2(0.6, -0.45);
    for (int size = 0; size < 4; size++) {
        float width_m = float(MATERIAL_PERIOD_M) / COUNTS[size];
        float footprint = point.footprint_m / width_m;
        float share = smoothstep(FADE_IN_DISTANCE.x, FADE_IN_DISTANCE.y, distance_m / width_m)
                    * fade_out(FADE_OUT_FOOTPRINT.x, FADE_OUT_FOOTPRINT.y, footprint);
        if (share == 0.0) continue;
        crag.seen = max(crag.seen, share);
        share *= STRENGTHS[size];
        float warp_per_m = round(COUNTS[size] / 6.0) / float(MATERIAL_PERIOD_M);
        vec3 warp = filtered_noise(flat_at * warp_per_m, point.footprint_m * warp_per_m).rgb - 0.5;
        Block block = block_at(at / width_m * vec3(1.0, WIDTH_OVER_HEIGHT[size], 1.0) + warp * WARP, COUNTS[size]);
        vec3 bulge = block.offset * vec3(1.0, sqrt(WIDTH_OVER_HEIGHT[size]), 1.0);
        crag.tilt += (block.traits.xyz * FACETING + bulge * BULGE) * share;
        // A joint that is narrower than a pixel is widened and made fainter.
        float width = JOINT_WIDTH * square(block.joint);
        float gully = fade_out(0.0, width + footprint, block.edge) * width / (width + footprint);
        crag.hollow += (1.0 - crag.hollow) * gully * share;
        crag.tone += block.traits.w * share;
    }

    // Beds run on through all the blocks. The pale ones are hard, and stand in steeper steps.
    const vec2 BEDS_PER_M = vec2(1.0 / float(MATERIAL_PERIOD_M), 1.0 / 400.0);
    const float BED_WANDER_M = 14.0, BED_TONE = 2.2, BED_TILT = 1.6;
    vec2 across = vec2(at.x + at.z, at.y + BED_WANDER_M * (noise.x + crag.tone));
    float bed = (filtered_noise(across * BEDS_PER_M, point.footprint_m * BEDS_PER_M.y).g - 0.5) * crag.seen;
    crag.tone += BED_TONE * bed;
    crag.tilt.y -= BED_TILT * bed;
    return crag;
}

// 1 for each material of a mix that stands in crags, and 0 for the others.
vec4 rock_in(MaterialMix mixed) {
    vec4 is_rock;
    for (int place = 0; place < 4; place++) {
        uint material = material_in(mixed, place);
        is_rock[place] = float(material < terrain_frame.material_count && materials[material].is_rock != 0u);
    }
    return is_rock;
}

// Moves weight between rock and what covers it: steep faces stand bare, and ledges hold turf, or snow
// above its line. `flatness` is the change that the crag makes to `up`, the normal's Y.
MaterialMix with_ledges(MaterialMix mixed, float rock, float up, float flatness, Crag crag, float altitude_m) {
    // Doublings of the weight of rock for each unit of flatness.
    const float BORDER_STOPS = 9.0;
    // A ledge is covered once its normal rises this far, with the help of any gully that it lies in.
    const vec2 LEDGE_UP = vec2(0.81, 0.95);
    const float GULLY_HELP = 0.12;
    // Ledges are bare for this far below the snow line.
    const float BARE_BELT_M = 120.0;

    uint cover = 0u;
    float covered = crag.seen * smoothstep(LEDGE_UP.x, LEDGE_UP.y, up + GULLY_HELP * crag.hollow);
    vec4 is_rock = rock_in(mixed);
    for (int place = 0; place < 4; place++) {
        if (is_rock[place] > 0.0) mixed.weights[place] *= exp2(-BORDER_STOPS * flatness * materials[material_in(mixed, place)].raggedness);
    }
    for (uint index = 0u; index < terrain_frame.material_count; index++) {
        float below_m = materials[index].snow_line_m - altitude_m;
        if (below_m < 0.0) cover = index;
        else covered *= saturate(below_m / BARE_BELT_M);
    }
    add_material(mixed, cover, rock * covered);
    return mixed;
}

// As `apply_material`, for the ground itself. Returns what multiplies the grass there: the ground's
// samples spread it evenly over a border, but it belongs between the rocks.
float apply_ground_material(inout Surface surface, MaterialMix mixed) {
    // With less rock than this, none can show.
    const float LEAST_ROCK = 0.01;
    // Level rock is pavement. It breaks into crags between these sines of the slope.
    const vec2 CRAG_SINE = vec2(0.2, 0.55);
    // Stops of brightness for a unit of tone, and the colours of dark and pale rock against the material's.
    const float TONE_STOPS = 0.4;
    const vec3 DARK_ROCK = vec3(1.0, 1.1, 1.26), PALE_ROCK = vec3(1.5, 1.54, 1.58);
    // What is left of the sun and of the sky at the bottom of a gully.
    const float GULLY_ALBEDO = 0.25, GULLY_SKY = 0.3;
    const float FACE_SHADE = 0.7;  // by eye
    // Turf and snow smooth over this share of the relief.
    const float COVER_SMOOTHING = 0.6;
    const vec3 LEDGE_TURF = vec3(0.95, 1.45, 0.9);
    const float MAX_GRASS_GAIN = 12.0;

    float rock = dot(rock_in(mixed), mixed.weights);
    MaterialPoint point = material_point(surface.position, surface.normal);
    vec4 noise = border_noise(point);
    float steep = smoothstep(CRAG_SINE.x, CRAG_SINE.y, length(surface.normal.xz));
    Crag crag = Crag(vec3(0.0), 0.0, 0.0, 0.0);
    if (rock > LEAST_ROCK && steep > 0.0) {
        float altitude_m = surface.position.y + float(frame.origin.y);
        crag = crag_at(point, altitude_m, distance(surface.position, frame.eye), noise);
        crag.tilt -= surface.normal * dot(crag.tilt, surface.normal);
        crag = Crag(crag.tilt * steep, crag.hollow * steep, crag.tone * steep, crag.seen * steep);
        float up = normalize(surface.normal + crag.tilt).y;
        const float SNOW_LINE_SHIFT_M = 150.0;  // for each unit of noise
        mixed = with_ledges(mixed, rock, up, up - surface.normal.y, crag, altitude_m + SNOW_LINE_SHIFT_M * noise.y);
    }
    uint material = strongest_material(mixed, noise);
    apply_layers_in_relief(surface, material, point, noise);
    if (crag.seen == 0.0) return 1.0;

    if (materials[material].is_rock == 0u) {
        surface.normal = normalize(surface.normal + crag.tilt * (rock * (1.0 - COVER_SMOOTHING)));
        // Where the samples hold no grass at all, the turf of a ledge must look green by itself.
        if (material == 0u) surface.albedo *= mix(vec3(1.0), LEDGE_TURF, rock * crag.seen);
        return material == 0u ? 1.0 / max(1.0 - rock * crag.seen, 1.0 / MAX_GRASS_GAIN) : 1.0 - rock * crag.seen;
    }
    surface.normal = normalize(surface.normal + crag.tilt);
    // A face that is turned aside or down looks at more rock and less sky.
    surface.occlusion /= 1.0 + FACE_SHADE * rock * square(length(crag.tilt) - min(crag.tilt.y, 0.0));
    vec3 color = mix(DARK_ROCK, PALE_ROCK, saturate(0.5 + 0.5 * crag.tone + noise.z)) * exp2(TONE_STOPS * crag.tone);
    surface.albedo = min(surface.albedo * mix(vec3(1.0), color, crag.seen) * mix(1.0, GULLY_ALBEDO, crag.hollow), MAX_MATERIAL_ALBEDO);
    surface.occlusion *= mix(1.0, GULLY_SKY, crag.hollow);
    return 1.0 - crag.seen;
}

#endif
