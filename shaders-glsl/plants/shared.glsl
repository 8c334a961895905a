// The tables and records of the plant passes.
#ifndef PLANTS_SHARED
#define PLANTS_SHARED

#include "grass/shared.glsl"
#include "shared/frame.glsl"

const uint SPECIMENS = 32u;

const uint FORM_LEAF = 0u;
const uint FORM_STEM = 1u;
const uint FORM_BEAD = 2u;

// An organ is drawn at least this many times as long as the least width.
const float LEAST_ASPECT = 1.5;
// Hairs, awns and spikelets are drawn down to this share of it, and so blend into a haze.
const float FINE_SHARE = 0.45;
// A plant or an organ fades while its rank is within this share of the share that is kept.
const float FADE_BAND = 0.15;
// Organs give way to their sleeve while the least width is within this factor of their `merge_m`.
const float MERGE_BAND = 1.4;

// The share of a thin leaf's transmittance that a solid stem or bead has.
const float THROUGH_SOLID = 0.5;

// An organ is a grid of cells: segments along it, and columns across. A far one has one column.
const uint ORGAN_FAR_SEGMENTS = 3u;
const uint ORGAN_SEGMENTS = 24u;
const uint ORGAN_COLUMNS = 6u;
// Most near organs fit this grid.
const uint SMALL_ORGAN_SEGMENTS = 8u;
const uint SMALL_ORGAN_COLUMNS = 2u;
// Lanes that share the cells of a near organ.
const uint NEAR_ORGAN_LANES = 8u;
// A plant's organs are sorted into bins in jobs of this many, a lane to an organ.
const uint JOB_ORGANS = 4u;
const uint PLANT_INDEX_BITS = 22u;
// Above the index of an organ of a specimen, a job or an instance has a byte for where it is cut. That is 0 for
// nowhere, or else a place from 1 to CUT_PLACES, with CUT_KEEPS_TOP if it is the part above that is drawn.
const uint CUT_SHIFT = 24u;
const uint CUT_PLACES = 127u;
const uint CUT_KEEPS_TOP = 128u;
// The bits of an id that say which instance of an organ it is. Those above them say which segment.
const uint ORGAN_INDEX_BITS = 24u;

// The plants' shadow maps. Each serves out to this many times the distance of the last.
const uint PLANT_CASCADES = 5u;
const float PLANT_CASCADE_STEP = 2.6;
// Each cascade has a grid of leaf area too, with this many layers.
const uint LEAF_GRID_LAYERS = 16u;
// Organs go to the blades' four bins, and those that cast shadows to these two as well.
const uint BIN_LARGE_CASTERS = 4u;
const uint BIN_SMALL_CASTERS = 5u;
const uint ORGAN_BINS = 6u;
// No plant's shadow is taken to be longer than this.
const float LONGEST_SHADOW_M = 3.0;

// The bits of `Organ.part`, above the part's index.
const uint PART_INDEX_BITS = 10u;
const uint PART_FORM_SHIFT = 20u;
const uint PART_IS_CUT = 0x400000u;
const uint PART_FLUTTERS = 0x800000u;
const uint PART_IS_SLEEVE = 0x1000000u;
const uint PART_IS_FINE = 0x2000000u;
const uint PART_IS_BITTEN = 0x4000000u;
const uint PART_IS_TORN = 0x8000000u;
const uint PART_HAS_FLORETS = 0x10000000u;

// `procedural::plants::Organ`, in metres from the root of its specimen.
struct Organ {
    vec3 base;
    float half_width_m;
    vec3 a;  // the legs of its Bezier
    float length_m;
    vec3 b;
    float fold;
    vec3 c;
    float rank;
    vec3 side;
    uint part;  // its index, its texture's layer, its form and flags
    uint twist;  // two half floats
    float merge_m;
    uint span;    // two 16-bit shares
    uint traits;  // fill, taper, ruffle and age, a byte each
};

// What light needs to know of an organ, beyond its surface.
struct OrganBuild {
    uint form;
    vec3 tangent;
    float fineness;  // from 0 for a solid stem or bead to 1 for fibres
    float threshold;  // the share of the sun round about at which it is half lit itself
    float whole;      // the share of its own contrast that it keeps, where it is widened to stand for several
    float relief;     // from 0 where it is a pixel or two wide, to 1 where it shows its section
    vec3 upright;     // where the point would be if its plant did not lean, as in `plants/leaf_grid.glsl`
};

struct PlantPart {
    vec3 base_color;
    float translucency;
    vec3 color;
    float gloss;
    vec3 tip_color;
    uint is_foliage;
    float fineness;
};

struct PlantSpecies {
    uint first_organs[33];  // of each specimen, and then the end of the last
    float roots_per_m2;
    float per_height_m;  // the scale of a plant 1 m high
    float height_m;      // of a specimen
    float radius_m;
    float sparse_m;  // the distance past which roots thin, and plants lose no more organs
};

// One species in one square.
struct PlantTile {
    ivec2 corner_m;
    uint first_group;
    uint candidates;
    uint shapes;
    uint species;
    int side_m;
};

// 32 bytes; `plants/plant.glsl` has the layout.
struct PackedPlant {
    vec3 root;
    uint traits;
    uvec4 state;
};

struct PlantFrame {
    MapView cascades[PLANT_CASCADES];
    MapView leaf_grids[PLANT_CASCADES];
    float first_cascade_m;  // the distance out to which the first serves
    uint map_side;          // 0 where plants cast no shadows
    uint grid_side;         // 0 where there are no leaf grids
    uint tile_count;
    uint plant_capacity;
    uint job_capacity;
    uint near_capacity;
    uint far_capacity;
    uint caster_capacity;
    float least_per_m;  // the narrowest that an organ is drawn, for each metre of distance
};

layout(binding = BIND_PLANT_FRAME) uniform PlantFrameBlock { PlantFrame plant_frame; };

#endif
