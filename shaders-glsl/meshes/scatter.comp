#version 460
// Places the scatter, a kind to each layer of groups.
// A lane takes the one candidate in each cell of a grid round the eye.
// A copy is a pure function of the seed and its cell, so it stays put as the eye moves.

#include "meshes/copies.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_SITES) readonly buffer Sites { SitePage site_pages[]; };

// The chance that the rule gives a point, and how far its chunk has faded in.
vec2 site_at(vec2 point, int level) {
    const int PAGES = GROUND_SIDE / PAGE_SIDE;
    ivec2 cell = ivec2(floor(ground_texel(point, level))) & (GROUND_SIDE - 1);
    uint page = (gl_WorkGroupID.z * PAGES + cell.y / PAGE_SIDE) * PAGES + cell.x / PAGE_SIDE;
    int byte = cell.y % PAGE_SIDE * PAGE_SIDE + cell.x % PAGE_SIDE;
    return vec2(unpackUnorm4x8(site_pages[page].chances[byte / 4])[byte % 4], site_pages[page].fade);
}

void main() {
    ScatterKind kind = mesh_frame.kinds[gl_WorkGroupID.z];
    uvec2 offset = gl_GlobalInvocationID.xy;
    if (max(offset.x, offset.y) >= kind.side) return;
    uint hash = hash_cell(kind.first_cell + ivec2(offset), kind.seed);
    vec2 point = kind.first_corner + vec2(offset * kind.spacing_steps + jitter_steps(hash, kind.spacing_steps)) / SCATTER_STEPS_PER_M;

    // Each copy dwindles away over its own stretch of the last distance, so no ring shows.
    const float EARLIEST_END = 0.7;   // as a share of the kind's reach
    const float DWINDLE_START = 0.8;  // as a share of the copy's own end
    vec4 draws = next_unit4(hash);
    float end_m = kind.reach_m * mix(EARLIEST_END, 1.0, draws.x);
    float presence = fade_out(DWINDLE_START * end_m, end_m, lod_distance(point));
    if (presence == 0.0) return;
    vec2 site = site_at(point, kind.level);
    if (draws.y >= site.x || site.y == 0.0) return;

    float scale = within(kind.copies.scale, draws.z * draws.z) * presence * site.y;
    queue_copy(stand_copy(kind.copies, point, ground_normal(point, Lod(kind.level, 0.0)), scale, draws.w, hash), mesh_frame.drawn_views, 1.0);
}
