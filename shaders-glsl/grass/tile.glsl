// Which candidate of which tile a lane places.
#ifndef GRASS_TILE
#define GRASS_TILE

#include "grass/blade.glsl"
#include "grass/exclusion.glsl"
#include "lib/sequence.glsl"
#include "shared/frame.glsl"

layout(binding = BIND_TILES) readonly buffer Tiles { Tile tiles[]; };

// A pure function of the seed, the tile and the index in the tile.
struct Candidate {
    uint index;
    uint tile_candidates;
    uint hash;
    vec2 point;        // local
    vec2 clump_point;  // in the clumps' period
    uint shapes;
};

Tile tile_of_group(uint group) {
    uint low = 0u;
    for (uint count = grass_frame.tile_count; count > 1u; count -= count / 2u) {
        if (tiles[low + count / 2u].first_group <= group) low += count / 2u;
    }
    return tiles[low];
}

uint own_group() { return gl_WorkGroupID.y * DISPATCH_ROW + gl_WorkGroupID.x; }

// False for a lane with nothing to do.
bool find_candidate(uint group, uint lane, out Candidate candidate) {
    Tile tile = tile_of_group(group);
    candidate.index = (group - tile.first_group) * PLACE_GROUP + lane;
    candidate.tile_candidates = tile.candidates;
    candidate.shapes = tile.shapes;

    uint tile_hash = hash_cell(tile.cell, frame.seed);
    candidate.hash = candidate_hash(tile_hash, candidate.index);
    // Rounded to the roots' lattice, so that the sums below are exact wherever the origin lies.
    const float STEPS_PER_M = ROOT_STEPS_PER_M.x;
    vec2 offset_m = floor(candidate_point(tile_hash, candidate.index, candidate.hash) * (float(TILE_M) * STEPS_PER_M)) / STEPS_PER_M;
    candidate.point = vec2(tile.cell * TILE_M - frame.origin.xz) + offset_m;
    candidate.clump_point = vec2((tile.cell * TILE_M) & (CLUMP_PERIOD_M - 1)) + offset_m;
    return candidate.index < tile.candidates;
}

#endif
