// The ground's clipmap, mesh and materials.
#ifndef TERRAIN_SHARED
#define TERRAIN_SHARED

// Each level is a square of pages round the eye that wraps as the eye moves. A page is one chunk.
// Level l has a sample every 2^l metres. Those of fine ground are negative.
const int GROUND_LEVELS = 10;
const int FINE_LEVELS = 3;
const int PAGE_SIDE = 64;
const int GROUND_SIDE = 512;

// Each level's layers of the map array: the tint, then one for each four of the scene's materials,
// then one for each four of its species, and then of its trees.
const int MAP_TINT = 0;
const int MAP_MATERIALS = 1;
// The byte of the tint map that stands for a multiplier of 1.
const float MAP_UNIT_GAIN = 128.0;

// Level l is the mesh out to MESH_RANGE * 2^l metres, and shades out to twice that.
const float MESH_RANGE = 96.0;
// The share of a range after which a level blends into the next. It must leave room for the
// diagonal of a patch of the next level: 2 * BLEND_START * MESH_RANGE > MESH_RANGE + 2.83 * PATCH_CELLS.
const float BLEND_START = 0.75;
const int PATCH_CELLS = 16;

// Hill shadows have one texel for two of the ground's.
const int HILL_SHADOW_SIDE = 256;

const uint MATERIAL_LAYERS = 4u;
// Textures and masks repeat a whole number of times in this distance.
const int MATERIAL_PERIOD_M = 4096;

// Writes one page: `fade` of the chunk at `data`, and the rest from the parent level.
struct PageJob {
    ivec2 chunk;
    uint data;
    float fade;
};

// The compute rasteriser queues at most this many blocks of large triangles.
const uint GROUND_BLOCK_CAPACITY = 0x40000u;

struct Patch {
    ivec2 corner;  // in cells of its level
    int level;
    uint unused;
};

// A map of up to this side lies in the array of small ones.
const float SMALL_MAP_SIDE = 512.0;

// A layer's albedo map and its normal map: the place of each in its array, and its side.
struct LayerMaps {
    vec2 layers;
    vec2 sides;
};

struct MaterialLayer {
    vec3 tint;
    float repeats_per_m;
    vec3 mean_albedo;
    float gloss;
    vec2 slope;       // radians
    vec2 altitude_m;
    LayerMaps image;
    float noise_cover;
    float noise_per_m;
    float relief_m;    // how far its highest point stands out of the ground; 0 if it is flat
    float broad_blur;  // the least footprint, in repeats, at which its larger copies are read
};

struct Material {
    MaterialLayer layers[MATERIAL_LAYERS];
    uint layer_count;
    float raggedness;
    uint is_rock;       // whether it stands in crags
    float snow_line_m;  // the altitude above which it lies on their ledges
};

struct TerrainFrame {
    uint material_count;
    float water_level_m;  // local; far below everything when there is no water
    uint draws_water;
    int species_map;  // the first of them
    int tree_map;
    uint has_water_bodies;
    int maps_per_level;
    int finest_level;  // below 0 only while there is fine ground near the eye
};

layout(binding = BIND_TERRAIN_FRAME) uniform TerrainFrameBlock { TerrainFrame terrain_frame; };

#endif
