// What every shader knows of the frame.
//
// Positions are "local": metres from `Frame.origin`, a whole-metre point beside the eye. That keeps
// floats precise anywhere in the world. Last frame's values are given in this frame's local space.
#ifndef SHARED_FRAME
#define SHARED_FRAME

#include "shared/group.glsl"

// The wind's noise repeats after this many features, and its clock after this many seconds.
const int WIND_PERIOD = 256;
const float WIND_CLOCK_S = 64.0;

// The rasterisers' depth in an orthographic view falls from 1 to 0 over this distance.
const float ORTHOGRAPHIC_RANGE_M = 8192.0;

// The noise texture's side, in texels.
const uint NOISE_SIDE = 256u;

// One layer of noise, as an affine map from the ground to noise and from noise to velocity.
struct WindLayer {
    vec4 rows;
    vec2 phase;
    vec2 gain_m_s;
    float rate_hz;  // the features that pass a point in a second
};

struct Wind {
    WindLayer layers[2];
    vec2 mean_m_s;
    vec2 wave_slowness_s_per_m;
    float clock_s;
    float wave_clock_s;  // at the origin
    uint seed;
};

struct Frame {
    mat4 clip_from_local;           // jittered
    mat4 previous_clip_from_local;  // not jittered
    Wind wind;
    Wind previous_wind;

    ivec3 origin;
    uint seed;
    vec3 eye;
    float near_m;
    // The ray through a point of the picture is corner + x * right + y * down, at a depth of 1 m.
    vec3 ray_corner;
    float focal_px;
    vec3 ray_right;
    uint sample_index;
    vec3 ray_down;
    vec3 forward;
    // 0 in a perspective. An orthographic view has those rays' scale at this depth, and this W everywhere.
    float orthographic_m;
    float setback_m;  // how far behind the eye such a view starts
    uvec2 size_px;
    uvec2 corner_px;  // in the whole picture, of which the frame may be a tile
    vec2 jitter_px;

    // The view that culling and detail follow. It stays behind when culling is frozen.
    vec4 cull_planes[4];
    vec3 lod_eye;
    float eye_height_m;
    vec3 previous_lod_eye;

    vec3 sun;              // the unit vector towards it, or at night towards the moon
    uint has_fine_detail;  // the canopy field, sun flecks, crags, broad textures and outlines
    uint history;          // one of the HISTORY_ constants
    uint has_occlusion;
};

// Earlier frames are of no use, or must be reprojected, or showed just what this one does.
const uint HISTORY_NONE = 0u;
const uint HISTORY_MOVING = 1u;
const uint HISTORY_STILL = 2u;

// From local space to a map's texels, and to metres towards its light, which are all positive.
struct MapView {
    vec4 rows[3];
    float texel_m;
};

layout(binding = BIND_FRAME) uniform FrameBlock { Frame frame; };

#endif
