// The tables and counters of the grass passes.
#ifndef GRASS_SHARED
#define GRASS_SHARED

#include "visibility/shared.glsl"

// Blades are placed tile by tile, a lane for each candidate.
const int TILE_M = 8;
const uint PLACE_GROUP = 64u;
// Long dispatches are folded into rows of this many groups, to stay inside the device's limits.
const uint DISPATCH_ROW = 1024u;

// Clumps repeat after this distance, so that their cells stay small enough for floats.
const int CLUMP_PERIOD_M = 4096;
// A clump's rim is 1 at the inverse of this many cells from its centre: about half a cell's diagonal.
const float CLUMP_RIM_SCALE = 1.4;
// Two tilings of the noise make patches of like clumps. Each has a period, and a weight in their traits.
const float FINE_PATCH_PERIOD_M = 64.0;
const float FINE_PATCH_WEIGHT = 1.25;
const float BROAD_PATCH_PERIOD_M = 512.0;
const float BROAD_PATCH_WEIGHT = 0.8;
// The share of its own height draw that a clump keeps within a patch.
const float CLUMP_OWN_HEIGHT = 0.85;

// A blade goes to one bin: 15 vertices or 7, through the draws or the compute rasteriser.
const uint BIN_NEAR_HARDWARE = 0u;
const uint BIN_NEAR_COMPUTE = 1u;
const uint BIN_FAR_HARDWARE = 2u;
const uint BIN_FAR_COMPUTE = 3u;
const uint BLADE_BINS = 4u;
// Each bin has its indirect arguments. After them come those that sift the far draws' blades.
const uint SIFT_ARGUMENTS = BLADE_BINS;
const uint NEAR_SEGMENTS = 7u;
const uint FAR_SEGMENTS = 3u;
const uint RASTER_GROUP = 64u;
// Lanes that share a near blade (one a segment) and a tuft (taking turns at its rows).
const uint NEAR_BLADE_LANES = 8u;
const uint NEAR_CARD_LANES = 256u;
const uint FAR_CARD_LANES = 8u;
const uint CARD_QUADS = 3u;
// Tufts wider than this are near.
const float NEAR_CARD_PX = 80.0;

// Models cut short the blades under them within this distance.
const float SOLIDS_REACH_M = 40.0;
// An unstored blade has an id for each of its segments, and as many for its clipping.
const uint UNSTORED_IDS = 6u;

const uint HEAD_NONE = 0u;
const uint HEAD_EAR = 1u;
const uint HEAD_PLUME = 2u;
const uint HEAD_FLOWER = 3u;

const uint MAX_PROBES = 64u;

// Plants end at this many times the distance at which the far field starts to take over.
const float PLANT_REACH = 5.0;
// The most that the soil can multiply a plant's height by.
const float MAX_SITE_STATURE = 2.2;

// The `Clump.rim` of a typical point on the ground.
const float MEAN_CLUMP_RIM = 0.55;
// Nine blades in ten draw less than this for their height.
const float TALL_DRAW = 0.9;
// What a `HeadPoint`'s `core` and `shade` become on a head too small to show its pattern.
const float HEAD_MEAN_CORE = 0.25;
const float HEAD_MEAN_SHADE = 0.85;

// Pairs are the least and the most; angles are radians.
struct Species {
    vec4 vein;
    vec4 gloss;
    vec4 heads;  // `head_area` in W, and their mean colour times that
    vec3 root_color;
    float strips_per_tile;
    vec3 color;
    float taper;
    vec3 tip_color;
    float compliance;
    vec3 aged_color;
    float translucency;
    vec3 clump_color;
    float dead;
    vec3 head_color;
    uint head_kind;
    vec3 head_core_color;
    float head_share;
    vec2 height_m;
    vec2 width_m;
    vec2 tilt;
    vec2 bend;
    vec2 side_curve;
    vec2 spring;  // as for `sprung_lean`
    int clumps_per_period;
    float clump_height;
    float clump_facing;
    float clump_tint;
    float clump_pull;
    float clump_splay;
    float stalk_length;  // as a multiple of a leaf's
    float stalk_nod;
    float head_length;   // as a share of the stalk's
    float head_width;    // as a multiple of a leaf's
    uint folds;
    uint gives_cover;
    float leaf_area;     // square metres of leaf over one of ground
    float head_area;
    float reach;         // the height of a leaf's top, as a share of its length
    float mean_top_m;    // of an average clump
    float claim;         // how much it counts for, among the species that share its ground

    // The rest is of plants. Their colours, angles and areas above are their specimens' means.
    uint is_plant;
    float patches_per_m;  // repeats of the noise texture
    float patch_cover;
    float patch_edge;     // the noise, in standard deviations, above which it grows
    float uneven;
    float matted;
    float worn;
    float thinning_m;  // the distance past which the far field takes over from them
    uint follows_contours;
    vec2 patch_offset;   // into the noise texture
    vec2 head_build;     // the translucency of its heads, and the share of them that is fibres, times `head_area`
    vec2 across;         // the unit vector square to the rows
    vec3 low_color;      // of its foliage, dead leaves included
    vec3 high_color;
    vec3 row_periods_m;  // of rows, tramlines and stripes; 0 for none
    vec3 row_phases_m;
};

struct Tile {
    ivec2 cell;
    uint first_group;
    uint candidates;
    uint shapes;  // bit n: some exclusion shape whose index is n modulo 32 comes near
    uint order;   // those that are stored come first, and then the nearer
};

// A run of points: an outline if it is closed, else a line with a radius.
struct Shape {
    uint first_point;
    uint point_count;
    uint closed;
    float radius_m;
};

// What the CPU reads back.
struct Counters {
    uint bins[4];
    uint organ_bins[6];
    uint plants;
    uint organ_jobs;
    uint dropped;
    uint considered;
    float standing[MAX_PROBES];  // the share of its height that grass keeps at each probe
};

// For each bin, a VkDrawIndexedIndirectCommand or a VkDispatchIndirectCommand.
struct Arguments {
    uint words[8];
};

// 32 bytes; `grass/blade.glsl` has the layout.
struct PackedBlade {
    uvec4 shape;
    uvec4 state;
};

struct GrassFrame {
    uint kind;  // KIND_BLADE, KIND_CARD, or KIND_TERRAIN for no grass
    uint species_count;
    uint has_blades;  // or cards: whether any species is not a plant
    uint tile_count;
    uint stored_groups;  // the blades of later groups get no records
    uint shape_count;
    uint probe_count;
    uint near_capacity;
    uint far_capacity;
    float full_density_m;
    float distance_m;
    float handover_px;
    float curve_px;  // blades shorter than this on the screen have 7 vertices
    float tallest_canopy_m;
    vec2 card_height_m;
    float card_width_m;
    float cards_per_tile;
    float wetness;
    float dew;
};

layout(binding = BIND_GRASS_FRAME) uniform GrassFrameBlock { GrassFrame grass_frame; };

#endif
