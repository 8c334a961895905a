// What the water looks like. Its level belongs to the terrain.
#ifndef WATER_SHARED
#define WATER_SHARED

// The ripples of a current drift for this long before they start again.
const float CURRENT_CYCLE_S = 1.2;

struct WaterFrame {
    vec3 color;
    float clarity_m;
    float cycle;  // of the ripples that currents carry, from 0 to 1
};

layout(binding = BIND_WATER_FRAME) uniform WaterFrameBlock { WaterFrame water_frame; };

#endif
