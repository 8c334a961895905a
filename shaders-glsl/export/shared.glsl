// What the exports' shaders are given, and give back.
#ifndef EXPORT_SHARED
#define EXPORT_SHARED

// One organ of one plant, as a grid of vertices, row by row from its base.
struct ExportedOrgan {
    uint plant;
    uint organ;
    uint segments;
    uint row_vertices;  // across a leaf, or round a stem or a bead
    uint first_vertex;
};

// As it lies in the file.
struct ExportedVertex {
    vec3 position;  // in world metres
    float along;
    vec3 reflectance;
    float across;  // from 0 to 1
    vec3 transmittance;
    float gloss;
};

// The ids of a pixel that is not sky, and the depth of one that is.
const uint ID_GROUND = 1u;
const uint ID_WATER = 2u;
const uint ID_MODEL = 3u;
const uint ID_BODY = 4u;
const uint ID_FIRST_SPECIES = 100u;
const float SKY_DEPTH_M = 1e10;
// A matte is drawn this dark, since the pixel filter weighs bright samples less.
const float MATTE_WHITE = 0.0078125;

struct ExportedPixel {
    vec3 normal;
    float depth_m;
    vec3 albedo;
    uint id;
    vec2 motion;
};

// The sky's panorama is twice as wide. It is a multiple of GROUP_SIDE.
const uint EXPORTED_SKY_ROWS = 256u;
const float HAZE_DISTANCE_M = 100.0;

struct ExportedLight {
    vec3 sun_direction;
    vec3 sun_irradiance;
    vec3 haze_radiance;  // these two are of HAZE_DISTANCE_M of air
    vec3 haze_transmittance;
    vec3 ground_albedo;
};

#endif
