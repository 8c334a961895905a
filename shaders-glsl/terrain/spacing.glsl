// How large the clipmap's cells are, and where each level is kept.
#ifndef TERRAIN_SPACING
#define TERRAIN_SPACING

#include "terrain/shared.glsl"

float level_spacing_m(int level) { return ldexp(1.0, level); }

// The length of a row of a level's cells, which must come to whole metres.
int level_span_m(int cells, int level) { return (cells << (level + FINE_LEVELS)) >> FINE_LEVELS; }

// A level's place in an array of images. The fine ones come last, so that a world with none needs no room for them.
int level_layer(int level) { return level < 0 ? GROUND_LEVELS - 1 - level : level; }

#endif
