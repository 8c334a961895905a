#version 460
// Places the scatter, a kind to each layer of groups.
// A lane takes the one candidate in each cell of a grid round the eye.
// A copy is a pure function of the seed and its cell, so it stays put as the eye moves. So a lane can
// also work out its neighbours of other kinds, and give way to them (Matern's second hard-core process).

#include "meshes/copies.glsl"
#include "meshes/woods.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_SITES) readonly buffer Sites { SitePage site_pages[]; };

// The chance that a kind's rule gives a point, and how far its chunk has faded in.
vec2 site_at(uint kind, vec2 point) {
    const int PAGES = GROUND_SIDE / PAGE_SIDE;
    ivec2 cell = ivec2(floor(ground_texel(point, mesh_frame.kinds[kind].level))) & (GROUND_SIDE - 1);
    uint page = (kind * PAGES + cell.y / PAGE_SIDE) * PAGES + cell.x / PAGE_SIDE;
    int byte = cell.y % PAGE_SIDE * PAGE_SIDE + cell.x % PAGE_SIDE;
    return vec2(unpackUnorm4x8(site_pages[page].chances[byte / 4])[byte % 4], site_pages[page].fade);
}

float scale_of(CopyKind copies, vec4 draws) { return within(copies.scale, draws.z * draws.z); }

// The first and last offsets from the cell at `corner` of those within `reach_m` of a point.
ivec4 cells_round(vec2 point, float reach_m, vec2 corner, uint spacing_steps) {
    // Bounds the work. What reaches farther than this all but surely meets a nearer neighbour.
    const float MAX_REACH_CELLS = 2.0;
    float cells_per_m = SCATTER_STEPS_PER_M / float(spacing_steps);
    vec2 at = (point - corner) * cells_per_m;
    float reach = min(reach_m * cells_per_m, MAX_REACH_CELLS);
    return ivec4(floor(vec4(at - reach, at + reach)));
}

// The share of its size that a copy keeps beside a neighbour: none unless their feet all but clear each
// other. A neighbour that is fading in takes its room early, but not at once.
float room_beside(float apart_m, float feet_m, float presence) {
    const float TIGHTEST = 0.95, EARLINESS = 8.0;
    return mix(1.0, ramp(TIGHTEST, 1.0, apart_m / feet_m), saturate(EARLINESS * presence));
}

float room_among_kind(uint rival, vec2 point, float foot_m) {
    ScatterKind kind = mesh_frame.kinds[rival];
    ivec4 cells = cells_round(point, foot_m + kind.foot_m * kind.copies.scale.y, kind.first_corner, kind.spacing_steps);
    float room = 1.0;
    for (int z = cells.y; z <= cells.w; z++) {
        for (int x = cells.x; x <= cells.z; x++) {
            uint hash = hash_cell(kind.first_cell + ivec2(x, z), kind.seed);
            vec2 other = candidate_in(kind.first_corner, ivec2(x, z), kind.spacing_steps, hash);
            vec4 draws = next_unit4(hash);
            float feet_m = foot_m + kind.foot_m * scale_of(kind.copies, draws);
            if (distance(point, other) >= feet_m) continue;
            vec2 site = site_at(rival, other);
            if (draws.y < site.x) room = min(room, room_beside(distance(point, other), feet_m, site.y));
        }
    }
    return room;
}

float room_among_trees(vec2 point, float foot_m) {
    // There are none far from a wood, and no thickets deep in one.
    const float CLOSED = 0.99;
    float round_about = tree_cover(tree_weights(point, FINEST_TREE_LEVEL + 2));
    if (round_about + tree_cover(tree_weights(point, FINEST_TREE_LEVEL)) == 0.0) return 1.0;
    int thickets = round_about < CLOSED ? THICKETS_A_CELL : 0;
    uint spacing_steps = mesh_frame.woods.spacing_steps;
    ivec4 cells = cells_round(point, foot_m + mesh_frame.woods.foot_m, mesh_frame.woods.eye_corner, spacing_steps);
    float room = 1.0;
    for (int z = cells.y; z <= cells.w; z++) {
        for (int x = cells.x; x <= cells.z; x++) {
            ivec2 cell = mesh_frame.woods.eye_cell + ivec2(x, z);
            uint hash = hash_cell(cell, frame.seed);
            for (int candidate = 0; candidate <= thickets && room > 0.0; candidate++, hash = next_candidate(hash)) {
                vec2 other = candidate_in(mesh_frame.woods.eye_corner, ivec2(x, z), spacing_steps, hash);
                if (distance(point, other) >= foot_m + mesh_frame.woods.foot_m) continue;
                uint kind, stepped = hash;
                vec4 draws = next_unit4(stepped);
                float presence = candidate == 0 ? tree_at(cell, other, stepped, draws.y, kind) : thicket_at(other, draws.xy, kind);
                if (presence > 0.0) room = min(room, room_beside(distance(point, other), foot_m + mesh_frame.woods.kinds[kind].foot_m, presence));
            }
        }
    }
    return room;
}

// The share of its size that its rivals leave a copy.
float room_among(uint rivals, vec2 point, float foot_m) {
    float room = (rivals & RIVAL_TREES) != 0u ? room_among_trees(point, foot_m) : 1.0;
    for (rivals &= ~RIVAL_TREES; rivals != 0u && room > 0.0; rivals &= rivals - 1u) {
        room = min(room, room_among_kind(findLSB(rivals), point, foot_m));
    }
    return room;
}

void main() {
    ScatterKind kind = mesh_frame.kinds[gl_WorkGroupID.z];
    uvec2 offset = gl_GlobalInvocationID.xy;
    if (max(offset.x, offset.y) >= kind.side) return;
    uint hash = hash_cell(kind.first_cell + ivec2(offset), kind.seed);
    vec2 point = candidate_in(kind.first_corner, ivec2(offset), kind.spacing_steps, hash);

    // Each copy dwindles away over its own stretch of the last distance, so no ring shows.
    const float EARLIEST_END = 0.7;   // as a share of the kind's reach
    const float DWINDLE_START = 0.8;  // as a share of the copy's own end
    vec4 draws = next_unit4(hash);
    float end_m = kind.reach_m * mix(EARLIEST_END, 1.0, draws.x);
    float presence = fade_out(DWINDLE_START * end_m, end_m, lod_distance(point));
    if (presence == 0.0) return;
    vec2 site = site_at(gl_WorkGroupID.z, point);
    if (draws.y >= site.x || site.y == 0.0) return;

    float scale = scale_of(kind.copies, draws);
    if (kind.rivals != 0u) presence *= room_among(kind.rivals, point, kind.foot_m * scale);
    if (presence == 0.0) return;

    scale = scale * presence * site.y;
    queue_copy(stand_copy(kind.copies, point, ground_normal(point, Lod(kind.level, 0.0)), scale, draws.w, hash), mesh_frame.drawn_views, 1.0);
}
