// The bodies that move through the grass, the marks in it, and the wind that blows in one place.
#ifndef INTERACTION_SHARED
#define INTERACTION_SHARED

// The trample and canopy fields are squares round the eye that wrap as it moves.
const int FIELD_SIDE = 512;
const int FIELD_TEXELS_PER_M = 8;

// The layers of the field image. While the world has marks, it has two more for each of their levels.
const int LAYER_TRAMPLE = 0;
const int LAYER_SHELTER = 1;
const int LAYER_MARKS = 2;

// Each level of the marks has texels twice as wide as the last, and serves to twice the distance. It
// gives way to the next from this share of that.
const int MARK_LEVELS = 8;
const float FIRST_MARK_RANGE_M = 27.0;
const float MARK_BLEND_START = 0.85;
// A tile of `world/simulation/marks` is one texel of this level, and a cell of its fire one of this.
const int MARK_TILE_LEVEL = 5;
const int MARK_FIRE_LEVEL = 2;
const uint MARK_GROUP = 64u;
// The offset of what a tile lacks.
const uint NO_RECORD = 0xffffffffu;

// Grass falls flat in this time and to this lean. Fire takes this long to burn this share of it, and
// embers this long to cool. Old marks fade over this time, and what is cut off has landed by this one.
const float FALL_S = 0.3;
const float FLAT_LEAN = 1.45;
const float BURN_S = 2.5;
const float BURNT_AWAY = 0.95;
const float COOL_S = 16.0;
const float FADE_S = 5.0;
const float FLIGHT_S = 2.5;

// The map of shelter has this many samples of this level of the ground along its side. Each looks
// upwind in doubling steps, takes a wood to be this high, and is sheltered between these slopes.
const int SHELTER_SIDE = 128;
const int SHELTER_LEVEL = 3;
const uint SHELTER_STEPS = 5u;
const float SHELTER_FIRST_M = 12.0;
const float SHELTER_WOOD_M = 16.0;
const float SHELTER_LEAST_RISE = 0.05;
const float SHELTER_FULL_RISE = 0.4;

// The nearest so many sources of wind are felt, each out to this many times its radius.
const uint MAX_WIND_SOURCES = 16u;
const float OUTFLOW_REACH = 2.0;
const float BLAST_REACH = 8.0;

// Stamps are binned by squares of the field, and groups of bodies by tiles of the picture and by
// a grid that faces the sun and wraps.
const int STAMP_BIN_TEXELS = 16;
const int BODY_BIN_PX = 16;
const int SHADOW_BINS_SIDE = 64;
const float SHADOW_BIN_M = 1.5;
// Blades are long, so a body parts them this far beyond its own radius.
const float BRUSH_M = 0.45;
// A body's penumbra reaches no farther than this.
const float MAX_BODY_BLUR_M = 0.25;

// A stretch of ground that a body pressed, and how long ago it was at either end.
struct Stamp {
    vec2 from;
    vec2 to;
    vec2 age_s;
    float radius_m;
    float strength;
};

// A texel's last imprint.
struct Trail {
    vec2 imprint;
    float age_s;
    uint owner;  // which lap of the wrapping field it belongs to
};

// A capsule that is drawn and casts a shadow. Those that follow each other closely, such as the limbs
// of a figure, are a group, and the first has the sphere round them all.
struct Body {
    vec4 group_sphere;
    vec3 a;
    float radius_m;
    vec3 b;
    uint group_count;
    vec3 previous_a;
    vec3 previous_b;
    vec3 albedo;
};

// Draws one tile of marks into one level. The offsets count words of the records.
struct MarkJob {
    ivec2 tile;  // within the period of the coarsest level
    int level;
    float share;  // of a texel that is wider than a tile
    uint palette;
    uint indices;
    uint fires[9];  // its own in the middle of its neighbours', which only the finest levels need
    float fading_s;
};

// `world::WindSource`.
struct WindSource {
    vec2 center;
    vec2 velocity_m_s;
    float radius_m;
    float outflow_m_s;
    float blast_age_s;  // far below 0 if it is no blast
    float clock_s;
};

struct InteractionFrame {
    WindSource sources[MAX_WIND_SOURCES];
    WindSource previous_sources[MAX_WIND_SOURCES];
    vec4 shadow_axes[2];  // from local space to the grid of shadows
    vec3 regrowth_hz;     // of cuts, burns and flattened grass
    uint source_count;
    uint body_bins;  // where each grid starts in the bins
    uint shadow_bins;
    uint stamp_bins;
    uint body_count;
    uint has_trails;
    float step_s;
    float trail_hold_s;
    float trail_recovery_s;
    uint mark_levels;  // a bit for each that has any in view
    uint mark_job_count;
    float mark_time_s;  // on the clock of the records
    float shelter;
    uint tree_kinds;
};

layout(binding = BIND_INTERACTION_FRAME) uniform InteractionFrameBlock { InteractionFrame interaction_frame; };

#endif
