// Adds to the lists that the draws take when they have all the grass.
#ifndef VISIBILITY_SIFTED
#define VISIBILITY_SIFTED

#include "visibility/tally.glsl"

layout(binding = BIND_SIFTED) writeonly buffer Sifted { uint sifted[]; };

uint take_place(uint list, uint triangles) {
    uint place = atomicAdd(tally.sifted[list].instance_count, 1u);
    if (place == 0u) tally.sifted[list].index_count = 3u * triangles;
    return place;
}

#endif
