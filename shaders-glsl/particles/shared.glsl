// Flames, smoke, sparks, and what drifts in the wind.
#ifndef PARTICLES_SHARED
#define PARTICLES_SHARED

const uint PARTICLE_FLAME = 0u;
const uint PARTICLE_SMOKE = 1u;
const uint PARTICLE_SPARK = 2u;
const uint PARTICLE_FLAKE = 3u;
const uint PARTICLE_GROUP = 64u;
// Particles are binned by tiles of the picture.
const int PARTICLE_BIN_PX = 32;

// An ellipse that faces the eye. The CPU places it, and `light.comp` turns its colour into radiance.
struct Particle {
    vec2 center_px;
    vec2 axis_px;  // from its centre to its top
    vec2 motion_px;
    float half_width_px;
    float depth_m;
    vec3 color;     // and then what it takes from the sky and the haze
    float opacity;
    vec3 position;  // and then what it takes from the sun
    float radius_m;
    vec2 source;    // where the grass grows that it comes from
    float age_s;
    float seed;     // from 0 to 1
    uint kind;
    uint needs_fuel;
    float stature;  // the share of its height that a flame has, by its fuel
};

struct ParticleFrame {
    uint count;
    float step_s;
};

layout(binding = BIND_PARTICLE_FRAME) uniform ParticleFrameBlock { ParticleFrame particle_frame; };

#endif
