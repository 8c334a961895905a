// Lakes and rivers, from the clipmap. `world/water.rs` says what a texel holds.
#ifndef TERRAIN_WATER_BODIES
#define TERRAIN_WATER_BODIES

#include "terrain/ground.glsl"

layout(binding = BIND_GROUND_WATER) uniform texture2DArray ground_water;

// The water over one point of the ground.
struct WaterColumn {
    float depth_m;   // negative on dry land
    float ground_m;  // local
    vec2 current;    // points downstream, and is as long as the root of the surface's gradient
};

bool has_water_bodies() { return terrain_frame.has_water_bodies != 0u; }

WaterColumn level_water(vec2 point, int level) {
    // A river takes its outline from its centre line between these half-widths, in cells, and below.
    const vec2 NARROW_CELLS = vec2(0.8, 1.6);
    const float DEPTH_M = 0.38;  // for each root of a metre of half-width, as its bed is cut
    vec2 texel = ground_texel(point, level);
    ivec2 cell = ivec2(floor(texel));
    vec2 f = texel - floor(texel);
    vec4 north_west = texelFetch(ground_water, ivec3(cell & (GROUND_SIDE - 1), level), 0);
    vec4 north_east = texelFetch(ground_water, ivec3((cell + ivec2(1, 0)) & (GROUND_SIDE - 1), level), 0);
    vec4 south_west = texelFetch(ground_water, ivec3((cell + ivec2(0, 1)) & (GROUND_SIDE - 1), level), 0);
    vec4 south_east = texelFetch(ground_water, ivec3((cell + 1) & (GROUND_SIDE - 1), level), 0);

    // Depth lies on the ground's own triangles, so that the two add up to a level surface.
    float corner_m = f.x > f.y ? north_east.x : south_west.x;
    float depth_m = north_west.x + (corner_m - north_west.x) * max(f.x, f.y) + (south_east.x - corner_m) * min(f.x, f.y);
    WaterColumn column = WaterColumn(depth_m, level_height(point, level), vec2(0.0));

    vec4 north = mix(north_west, north_east, f.x);
    vec4 south = mix(south_west, south_east, f.x);
    vec3 river = mix(north, south, f.y).yzw;
    if (river.y == 0.0) return column;
    float spacing_m = level_spacing_m(level);
    vec2 right = vec2(mix(north_east.y - north_west.y, south_east.y - south_west.y, f.y), south.y - north.y) / spacing_m;
    column.current = direction_of(vec2(right.y, -right.x)) * river.z;
    // Between two rivers the offset jumps through zero, which is no centre line.
    const float MAX_OFFSET_SLOPE = 1.35;
    if (abs(river.x) < river.y && length(right) < MAX_OFFSET_SLOPE) {
        float narrow_m = DEPTH_M * sqrt(river.y) * (1.0 - square(river.x / river.y));
        column.depth_m = mix(depth_m, max(depth_m, narrow_m), fade_out(NARROW_CELLS.x, NARROW_CELLS.y, river.y / spacing_m));
    }
    return column;
}

WaterColumn water_at(vec2 point) {
    Lod lod = without_fine_ground(map_lod(point));
    WaterColumn column = level_water(point, lod.level);
    if (lod.blend == 0.0) return column;
    WaterColumn next = level_water(point, lod.level + 1);
    // Dry land counts as far drier than a distant stream is deep, and would win any blend.
    if (max(column.depth_m, next.depth_m) > 0.0) {
        column.depth_m = max(column.depth_m, -max(next.depth_m, 0.0));
        next.depth_m = max(next.depth_m, -max(column.depth_m, 0.0));
    }
    return WaterColumn(mix(column.depth_m, next.depth_m, lod.blend), mix(column.ground_m, next.ground_m, lod.blend),
                       mix(column.current, next.current, lod.blend));
}

// How far a point that is drawn lies under the column's surface. The drawn ground is coarser than the
// column's, so what is not clearly above it has the whole depth.
float submerged_m(WaterColumn column, vec3 position) {
    const float ON_GROUND_SHARE = 1e-4;  // of the distance: the error of a position that comes from a depth
    if (column.depth_m <= 0.0) return column.depth_m;
    return column.depth_m - max(position.y - ground_height(position.xz) - ON_GROUND_SHARE * distance(position, frame.eye), 0.0);
}

// Whether a root lies under any water.
bool is_under_water(vec3 root) {
    if (root.y < terrain_frame.water_level_m) return true;
    if (!has_water_bodies()) return false;
    // One level is enough, if the root may be this many cells off its ground as that morphs into the next.
    const float MORPH_CELLS = 0.1;
    int level = without_fine_ground(mesh_lod(root.xz)).level;
    WaterColumn column = level_water(root.xz, level);
    return column.depth_m > 0.0 && root.y < column.ground_m + column.depth_m + MORPH_CELLS * level_spacing_m(level);
}

// The distance along a ray to the surface of a lake or river, or a huge one. It ends `bed_m` from the eye,
// and `under_m` below the surface of `column`, which is taken for a plane.
float distance_to_surface(vec3 direction, float bed_m, WaterColumn column, float under_m) {
    // A river is no plane for long: a ray is taken to cross its surface at least this steeply.
    const float MIN_RIVER_RISE = 0.05;
    float pace = length(column.current);
    float closing = max(-direction.y - pace * dot(column.current, direction.xz), pace > 0.0 ? MIN_RIVER_RISE : 1e-4);
    // From far off, the error of the drawn ground can put the eye under a surface that is all but edge on.
    const float NEAREST_SHARE = 0.02;
    bool is_eye_under = pace == 0.0 && frame.eye.y < column.ground_m + column.depth_m && bed_m < MESH_RANGE;
    return under_m > 0.0 && !is_eye_under ? max(bed_m - under_m / closing, NEAREST_SHARE * bed_m) : 1e30;
}

// The same, for a ray that ends at `position`.
float distance_to_water_body(vec3 position) {
    if (!has_water_bodies() || terrain_frame.draws_water == 0u) return 1e30;
    WaterColumn column = water_at(position.xz);
    float bed_m = distance(position, frame.eye);
    return distance_to_surface((position - frame.eye) / bed_m, bed_m, column, submerged_m(column, position));
}

#endif
