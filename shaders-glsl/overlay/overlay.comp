#version 460
// Paints debug overlays over the finished picture. It rebuilds each pixel's surface for itself, so
// that the shading pass pays nothing for them.

#include "overlay/shared.glsl"
#include "post/shared.glsl"
#include "shading/any_hit.glsl"
#include "shading/lighting.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_MOTION) uniform texture2D motions;
layout(binding = BIND_PICTURE, rgba8) uniform image2D picture;
// For each page of the clipmap, the share of its own chunk in what it shows.
layout(binding = BIND_PAGE_FADES) readonly buffer PageFades { float page_fades[]; };

vec3 rgb(uint hex) { return unpackUnorm4x8(hex).bgr; }

vec3 palette(uint index) { return rgb(uint[](DYE_0, DYE_1, DYE_2, DYE_3, DYE_4, DYE_5, DYE_6, DYE_7)[index & 7u]); }

// Each further eight are blends of two dyes, as in the legend.
vec3 entry_dye(uint kind) { return mix(palette(kind), palette(kind + kind / 8u), 0.5); }

// The first two dyes are the blades'. Each level of fine ground is a darker shade of level 0's.
vec3 level_dye(int level) { return palette(max(level, 0) + 2) * pow(0.6, float(max(-level, 0))); }

bool shows(uint overlay) { return (overlay_frame.bits & overlay) != 0u; }

// Recolours a pixel and keeps its shading.
vec3 dyed(vec3 color, vec3 dye) {
    // The dye shows even on black, and has its own brightness on a pixel of half brightness.
    const float DARKEST = 0.45;
    const float SHADING = 1.1;
    const float OPACITY = 0.85;
    return mix(color, dye * (DARKEST + SHADING * luminance(color)), OPACITY);
}

vec3 heat(float x) { return mix(mix(rgb(HEAT_LOW), rgb(HEAT_MIDDLE), saturate(2.0 * x)), rgb(HEAT_HIGH), saturate(2.0 * x - 1.0)); }

// What a blade, a card or an organ grows from, and how it is drawn.
struct Root {
    vec2 point;
    uint species;
    float coarseness;  // 0 with the most vertices, and 1 with the fewest
    bool is_thin;      // drawn by the compute rasteriser
};

// The hardware bin is the front of its region.
bool is_in_compute_bin(uint index, uint near_capacity, uint near_hardware, uint far_hardware) {
    return index < near_capacity ? index >= near_hardware : index - near_capacity >= far_hardware;
}

bool find_root(Hit hit, out Root root) {
    uint index = id_index(hit.id);
    if (HAS_PLANTS && hit.kind == KIND_PLANT) {
        index = organ_id_index(hit.id);
        OrganInstance instance = load_instance(index);
        Plant plant = load_plant(instance);
        float coarseness = 1.0 - sqrt(float(instance.segments - 1u) / float(ORGAN_SEGMENTS - 1u));
        root = Root(plant.root.xz, plant.species, coarseness,
                    is_in_compute_bin(index, plant_frame.near_capacity, counters.organ_bins[BIN_NEAR_HARDWARE], counters.organ_bins[BIN_FAR_HARDWARE]));
        return true;
    }
    if (hit.kind != KIND_BLADE && hit.kind != KIND_CARD) return false;
    Blade blade = load_blade(index);
    root = Root(blade.root.xz, blade.species, strip_morph(blade.height_m, distance(blade.root, frame.lod_eye)),
                is_in_compute_bin(index, grass_frame.near_capacity, counters.bins[BIN_NEAR_HARDWARE], counters.bins[BIN_FAR_HARDWARE]));
    return true;
}

// A pixel is on an edge if its id or, on the terrain, its triangle differs from a neighbour's.
uvec2 triangle_at(ivec2 pixel) {
    pixel = min(pixel, ivec2(frame.size_px) - 1);
    uint id = texelFetch(visibility, pixel, 0).x;
    float depth = texelFetch(depths, pixel, 0).x;
    if (id != 0u || depth == 0.0) return uvec2(id, 0u);
    vec2 point = pixel_position(pixel, depth).xz;
    vec2 texel = ground_texel(point, mesh_lod(point).level);
    return uvec2(0u, hash_cell(ivec2(floor(texel)), uint(fract(texel.x) > fract(texel.y))));
}

// The state of the chunk that the mesh wants at a point. Neighbours are a shade apart.
vec3 page_dye(vec2 point) {
    const int PAGES = GROUND_SIDE / PAGE_SIDE;
    const vec2 CHECKER_SHADES = vec2(1.15, 0.75);
    int level = mesh_lod(point).level;
    ivec2 page = ivec2(floor(ground_texel(point, level) / float(PAGE_SIDE))) & (PAGES - 1);
    float fade = page_fades[(level_layer(level) * PAGES + page.y) * PAGES + page.x];
    vec3 dye = rgb(fade == 0.0 ? DYE_5 : fade < 1.0 ? DYE_3 : DYE_2);
    return dye * (((page.x + page.y) & 1) == 0 ? CHECKER_SHADES.x : CHECKER_SHADES.y);
}

void main() {
    ivec2 painted = ivec2(gl_GlobalInvocationID.xy), pixel = ivec2(frame_point(painted));
    if (is_outside_output(painted)) return;
    float depth = texelFetch(depths, pixel, 0).x;
    vec3 color = imageLoad(picture, painted).rgb;
    if (shows(OVERLAY_OVERDRAW)) {
        const float BARE_GREY = 0.15;  // tells land without blades from the black sky
        float count = round(color.r * 255.0);
        color = count == 0.0 ? vec3(depth == 0.0 ? 0.0 : BARE_GREY) : heat(log2(count) / log2(float(MAX_OVERDRAW)));
    }
    if (depth == 0.0) {
        imageStore(picture, painted, vec4(color, 1.0));
        return;
    }
    Hit hit = find_hit(pixel, depth);

    // Grass takes the colours of the place where it is rooted.
    bool is_ground = hit.kind == KIND_TERRAIN;
    Root root;
    bool is_grass = find_root(hit, root);
    vec2 point = is_grass ? root.point : hit.surface.position.xz;
    uint kind = is_grass ? root.species : hit.canopy.dominant;
    const float MIN_GREEN_LEAF_AREA = 0.05;  // ground with less counts as bare
    bool is_green = is_grass || (is_ground && hit.canopy.leaf_area > MIN_GREEN_LEAF_AREA);

    // These replace the picture.
    const float DEPTH_STOPS = 14.0;    // doublings of distance from white to black, which is 16 km
    const float MOTION_SPAN_PX = 8.0;  // a channel runs from 4 pixels one way to 4 the other
    if (shows(OVERLAY_NORMALS)) color = hit.surface.normal * 0.5 + 0.5;
    if (shows(OVERLAY_DEPTH)) color = vec3(1.0 - log2(1.0 + hit.distance_m) / DEPTH_STOPS);
    if (shows(OVERLAY_MOTION)) color = vec3(0.5 + texelFetch(motions, pixel, 0).xy / MOTION_SPAN_PX, 0.5);
    if (shows(OVERLAY_SHADOWS)) {
        Shadows shadows = shadows_on(hit);
        LightVisibility reaching = light_above(hit, shadows);
        light_among_leaves(reaching, hit, shadows);
        color = mix(rgb(SHADE_OF_OTHERS), mix(rgb(SHADE_OF_GRASS), vec3(1.0), reaching.sun / max(reaching.sun_outside, 1e-3)), reaching.sun_outside);
    }

    // These dye it, each over the last.
    const float FARTHEST_CLUMP_M = 1000.0;  // farther off, their colours would be only noise
    const float TILE_OPACITY = 0.7;         // these two leave the picture readable under them
    const float WIRE_OPACITY = 0.6;
    if (shows(OVERLAY_MATERIALS)) {
        vec4 noise = border_noise(material_point(hit.surface.position, hit.ground_normal));
        color = dyed(color, entry_dye(strongest_material(materials_at(point, hit.lod), noise)));
    }
    if (shows(OVERLAY_SPECIES) && is_green) color = dyed(color, entry_dye(kind));
    if (shows(OVERLAY_CLUMPS) && is_green && hit.distance_m < FARTHEST_CLUMP_M) {
        Clump clump = clump_at(kind, pattern_point(point, CLUMP_PERIOD_M));
        color = dyed(color, vec3(clump.height, clump.facing, clump.color));
    }
    if (shows(OVERLAY_LOD)) {
        Lod lod = mesh_lod(point);
        vec3 dye = mix(level_dye(lod.level), level_dye(lod.level + 1), lod.blend);
        if (is_grass) dye = mix(palette(0), palette(1), root.coarseness);
        color = dyed(color, dye);
    }
    if (shows(OVERLAY_RASTER) && is_grass) color = dyed(color, palette(root.is_thin ? 1u : 0u));
    // The mean wind is the middle of the scale.
    if (shows(OVERLAY_WIND)) color = dyed(color, heat(0.5 * exposure_at(point) * length(wind_velocity(frame.wind, point)) / (length(frame.wind.mean_m_s) + 1e-3)));
    if (shows(OVERLAY_COVER)) {
        Marks marks = marks_at(point);
        float height_m = marked_length_m(marks, within(species[kind].height_m, 0.5) * hit.canopy.stature) * cos(length(trample_lean(point, marks.lean).xy));
        color = dyed(color, heat(is_green ? float(species[kind].gives_cover) * species_weights(kind / 4u, point, hit.lod)[kind % 4u] * height_m : 0.0));
    }
    if (shows(OVERLAY_TRAMPLE)) color = mix(color, dyed(color, heat(length(trample_lean(point).xy) / TRAMPLED_LEAN)), field_presence(point));
    if (shows(OVERLAY_TILES) && hit.distance_m < grass_frame.distance_m) {
        ivec2 tile = ivec2(floor(pattern_point(point, CLUMP_PERIOD_M) / float(TILE_M)));
        color = mix(color, dyed(color, palette((tile.x & 1) + 2 * (tile.y & 1))), TILE_OPACITY);
    }
    if (shows(OVERLAY_STREAMING)) color = dyed(color, page_dye(point));
    if (shows(OVERLAY_WIREFRAME)) {
        uvec2 triangle = triangle_at(pixel);
        if (triangle != triangle_at(pixel + ivec2(1, 0)) || triangle != triangle_at(pixel + ivec2(0, 1))) {
            color = mix(color, vec3(1.0), WIRE_OPACITY);
        }
    }
    imageStore(picture, painted, vec4(color, 1.0));
}
