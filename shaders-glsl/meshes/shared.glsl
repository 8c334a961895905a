// The tables and queues of the passes that draw rock, plants and placed meshes.
#ifndef MESHES_SHARED
#define MESHES_SHARED

#include "shared/frame.glsl"
#include "visibility/shared.glsl"

// Every mesh is cut into meshlets of at most this many vertices and as many triangles.
const uint MESHLET_SIZE = 64u;
const uint MESH_LODS = 8u;

// The picture is the first view. The others look at square maps: the cascades from the sun, then
// two from straight above, of everything for the sky's light and of rigid models for the grass.
const uint VIEW_PICTURE = 0u;
const uint CASCADES = 5u;
const uint VIEW_OVERHEAD = 6u;
const uint VIEW_SOLIDS = 7u;
const uint VIEWS = 8u;
// The depth of a map's centre, so that all are positive. A float still tells millimetres apart there.
const float MAP_CENTER_DEPTH_M = 8192.0;

// A queue's index in `MeshWork`. Those for the maps follow those for the picture.
const uint QUEUE_INSTANCES = 0u;
const uint QUEUE_MESHLETS = 1u;
const uint QUEUE_BLOCKS = 3u;
const uint QUEUE_IMPOSTORS = 5u;
const uint QUEUE_LARGE_IMPOSTORS = 7u;
const uint QUEUES = 9u;
// A queue's dispatch grows by this many groups at a time.
const uint QUEUE_BATCH = 32u;
const uint MESHLET_CAPACITY = 524288u;
const uint BLOCK_CAPACITY = 262144u;
// A group takes this many impostors, or one large one.
const uint IMPOSTOR_GROUP = 64u;

// An impostor's atlas: `model/impostor.rs` describes it.
const int IMPOSTOR_SIDE = 128;
const int IMPOSTOR_BEARINGS = 6;
const int IMPOSTOR_ROWS = 4;
const float IMPOSTOR_ROW_RAD = 0.42;
const int IMPOSTOR_MIPS = 5;

// Trees read no finer level of the ground than this.
const int FINEST_TREE_LEVEL = 2;
// The cells along the side of a tile of trees.
const int TREE_TILE_SIDE = 64;
// Trees cast shadows into the maps out to this distance from the eye.
const float TREE_SHADOW_REACH_M = 1700.0;

// Rock of each level swells out of the finer level's over a band that ends at ROCK_RANGE cells of
// that level, which then sinks into it over another.
const float ROCK_RANGE = 100.0;
const float ROCK_BAND = 16.0;

// Scattered things stand on a lattice of this many steps to a metre, where sums are exact.
const float SCATTER_STEPS_PER_M = 256.0;
// Emitters are planted in runs of at most this many, which the CPU culls.
const uint BATCH_EMITTERS = 128u;

// The share of its height that grass keeps where it thins to nothing on the edge of a ledge.
const float EDGE_STATURE = 0.5;

// A swaying model is culled as if this share of its radius larger.
const float SWAY_ROOM = 0.1;

const uint NO_MATERIAL = 255u;
const uint MESH_MATERIAL_TWO_SIDED = 1u;
const uint MESH_MATERIAL_CROWN_NORMALS = 2u;
// What a map holds past its edges. The mode for v lies WRAP_BITS above that for u.
const uint WRAP_REPEAT = 0u;
const uint WRAP_CLAMP = 1u;
const uint WRAP_MIRROR = 2u;
const uint WRAP_BITS = 2u;

// 32 bytes: `model::Vertex`. On rock, the first two bytes of `motion` are the species of its
// grass and that grass's share.
struct MeshVertex {
    vec3 position;
    uint normal_material;
    vec2 uv;
    uint color_openness;
    uint motion;
};

// Its vertices start at MESHLET_SIZE times its index.
struct Meshlet {
    vec4 sphere;
    uint mesh_material;
    uint vertex_count;
    uint triangle_count;
    // 0, or the meshlet whose vertices say how the normal map lies on this one's: their `uv` is the
    // map's, their position is the tangent or 0, and their material is 1 where the map is mirrored.
    uint normal_mapping;
    uint triangles[MESHLET_SIZE];  // a byte for each corner
};

// Layers are negative where there is no map.
struct MeshMaterial {
    vec3 color;
    float cutoff;  // 0 where nothing is cut out
    float color_layer;
    float normal_layer;
    uint color_wrap;
    uint normal_wrap;
    float normal_scale;
    float gloss;
    float translucency;
    uint flags;
};

struct MeshLod {
    uint first_meshlet;
    uint meshlet_count;
    float error_m;
};

struct Variant {
    vec4 sphere;
    MeshLod lods[MESH_LODS];
    uint lod_count;
    float height_m;
    vec2 impostor_size_m;  // the radius and half the height of its cylinder, round the sphere's centre
    int impostor_layer;    // negative if it has none
    float translucency;
};

// A copy that is drawn as a picture. It has no vector, which would pad it to 32 bytes.
struct Impostor {
    float x, y, z;           // of its centre
    uint scales;             // two halves: across and up
    uint tint_bearing;       // the square root of half the tint, and a share of a turn
    uint variant_view_fade;  // 16, 8 and 8 bits
};

// A model in its place, or the rock of one chunk.
struct Instance {
    vec4 rotation;  // a quaternion
    vec4 sphere;    // local, with room to sway
    vec4 lean;      // of the wind here, now and a frame ago; the culling pass fills it in
    vec3 position;
    float scale;
    vec3 tint;
    uint material;  // covers it in place of its materials, unless it is NO_MATERIAL
    uint variant;   // for rock, the first meshlet
    float sway;
    float phase;
    uint rock_meshlets;
    float rock_spacing_m;  // 0 for a model
    float rock_arrival;    // from 0 to 1 as its chunk fades in
    float rock_relief;     // from 0 to 1 as the finer chunks that relieve its level do
    float rock_end_m;      // where it starts to give way to the coarser level
};

// What the copies of one kind have in common.
struct CopyKind {
    vec3 tint;
    uint material;
    vec2 scale;
    uint first_variant;
    uint variant_count;
    float align;
    float sink_m;
    float sway;
    float mean_height_m;
};

const uint RIVAL_TREES = 65536u;

// One kind of scatter, and the square of its candidates that one dispatch visits.
struct ScatterKind {
    CopyKind copies;
    ivec2 first_cell;
    vec2 first_corner;  // local
    uint side;
    uint spacing_steps;
    uint seed;
    int level;
    float reach_m;
    float foot_m;  // the radius of the ground that a copy takes, before scaling
    uint rivals;   // a bit for each kind that it keeps clear of, and RIVAL_TREES
};

struct TreeKind {
    CopyKind copies;
    float share;  // of the candidates on its own ground that it keeps
    float foot_m;  // the radius of the ground that its largest takes
};

// All kinds of tree share one grid of candidates. Each ring round the eye reaches twice as far as the
// last, and has a quarter of its candidates to the hectare.
struct Woods {
    TreeKind kinds[8];
    ivec2 eye_cell;
    vec2 eye_corner;  // of that cell; local
    uint kind_count;
    uint spacing_steps;
    float first_ring_m;
    float top_m;   // the mean height of the tallest kind
    float foot_m;  // the greatest of the kinds'
};

// A square of one ring's cells.
struct TreeTile {
    ivec2 first_cell;
    vec2 corner;  // local
    int ring;
    uint views;  // a bit for each that it may show in
};

// How the copies of a line stand: `scene::LineFit`.
const uint LINE_LOOSE = 0u;
const uint LINE_JOINED = 1u;
const uint LINE_ABREAST = 2u;

// One entry of the scene's `lines`.
struct LineKind {
    CopyKind copies;
    uint fit;
};

// One of its copies.
struct LineCopy {
    ivec2 cell;   // its place in the world, in whole metres
    vec2 within;  // and the rest
    vec2 reach;   // along the line: for a joined piece, to its joint
    float scale;
    uint kind;
};

// The chance of each cell of a chunk, a byte each.
struct SitePage {
    float fade;
    uint chances[1024];
};

struct MeshFrame {
    MapView maps[VIEWS];
    ScatterKind kinds[16];
    Woods woods;
    uvec2 impostor_capacities;  // for the picture, and for the maps
    uint drawn_views;  // a bit for each; the other maps are kept from an earlier frame
    uint map_side;
    uint instance_capacity;
    float error_px;
};

struct MeshWork {
    uvec4 queues[QUEUES];  // a VkDispatchIndirectCommand, then the number of entries
    uvec4 draw;            // a VkDrawIndirectCommand for the picture's meshlets
    uvec4 impostor_draw;   // and one for its impostors
    uint meshed;           // the copies in the picture that have no impostor there
    uint dropped;          // the copies that a full queue lost, in any view
};

// A triangle of grass, relative to its batch's origin.
struct EmitterTriangle {
    vec3 a;
    uint seed;
    vec3 b;
    uint shares;  // a byte for each corner, then the share at which it has its full height
    vec3 c;
    uint species;
};

struct EmitterBatch {
    vec3 origin;
    uint first_emitter;
    vec2 band_m;  // it takes over from the finer level at the first, and hands on at the second
    uint emitter_count;
    float lod_fade;
};

#endif
