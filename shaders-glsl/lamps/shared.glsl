// Point and spot lights.
#ifndef LAMPS_SHARED
#define LAMPS_SHARED

// They are binned by tiles of the picture.
const int LAMP_BIN_PX = 32;

struct Lamp {
    vec3 position;
    float range_m;
    vec3 intensity;
    uint is_exposed;  // whether that is in an engine's units, and not in candelas
    vec3 direction;
    vec2 cone;  // the cosines at which a spot starts and is whole
};

#endif
