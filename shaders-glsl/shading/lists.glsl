// Where the lists of pixels lie in their buffer. Two share a picture's worth of room, from either end.
#ifndef SHADING_LISTS
#define SHADING_LISTS

#include "shading/shared.glsl"
#include "shared/frame.glsl"

uint listed_index(uint list, uint place) {
    uint room = frame.size_px.x * frame.size_px.y;
    return list / 2u * room + (list % 2u == 0u ? place : room - 1u - place);
}

#endif
