// A compute rasteriser for impostors. A lane draws one if it is small. A large one is left to a second
// dispatch, where a whole group takes each band of it.
//
// The including shader defines FOR_MAPS (0 or 1), `is_occluded`, `stored_depth` and `store`.

#include "lib/walk.glsl"
#include "meshes/impostor.glsl"
#include "meshes/queues.glsl"

layout(local_size_x = IMPOSTOR_GROUP) in;
layout(constant_id = 0) const bool DRAWS_LARGE = false;

layout(binding = BIND_LARGE_IMPOSTORS) buffer LargeImpostors { uint large_impostors[]; };

// The largest bounding box for one lane, and the usual band for one group, in pixels.
const int SMALL_AREA = 24;
const int BAND_AREA = 1024;
// An entry of the second dispatch is an impostor's index, above the bits of its band.
const int BAND_BITS = 7;

// Returns how many of its bands the queue had room for.
int queue_bands(uint index, int bands) {
    for (int band = 0; band < bands; band++) {
        uint place = enqueue(QUEUE_LARGE_IMPOSTORS + FOR_MAPS);
        if (place >= BLOCK_CAPACITY) return band;
        large_impostors[FOR_MAPS * BLOCK_CAPACITY + place] = index << BAND_BITS | uint(band);
    }
    return bands;
}

// Draws pixels of its bounding box, in reading order.
void draw_impostor(uint index, int band) {
    Impostor impostor = impostors[FOR_MAPS * mesh_frame.impostor_capacities.x + index];
    if (!DRAWS_LARGE && is_occluded(vec4(impostor_center(impostor), length(impostor_size_m(impostor))))) return;
    uint view = FOR_MAPS == 1u ? impostor_view(impostor) : VIEW_PICTURE;
    Sprite sprite = sprite_of(view, impostor, billboard_in(view, impostor));
    vec2 limit = FOR_MAPS == 1u ? vec2(mesh_frame.map_side) : vec2(frame.size_px);
    ivec2 low = ivec2(clamp(ceil(sprite.center_px - sprite.reach_px - 0.5), vec2(0.0), limit));
    ivec2 size = max(ivec2(clamp(floor(sprite.center_px + sprite.reach_px + 0.5), vec2(0.0), limit)) - low, 0);
    int area = size.x * size.y;
    int band_area = max(BAND_AREA, (area >> BAND_BITS) + 1);
    // With the queue full the lane draws the rest after all, which is only slow.
    if (!DRAWS_LARGE && area > SMALL_AREA) band = queue_bands(index, (area + band_area - 1) / band_area);
    int first = band * band_area + (DRAWS_LARGE ? int(gl_LocalInvocationIndex) : 0);
    int end = DRAWS_LARGE ? min((band + 1) * band_area, area) : area;
    for (int step = first; step < end; step += DRAWS_LARGE ? int(IMPOSTOR_GROUP) : 1) {
        ivec2 pixel = low + ivec2(place_in_box(step, float(size.x)));
        float stored = stored_depth(view, pixel);
        float depth = sprite_sample(sprite, pixel, stored);
        if (depth > stored && (FOR_MAPS == 1u || depth <= 1.0)) store(view, pixel, depth, impostor_id(index));
    }
}

void main() {
    if (DRAWS_LARGE) {
        uint count = min(work.queues[QUEUE_LARGE_IMPOSTORS + FOR_MAPS].w, BLOCK_CAPACITY);
        for (uint place = gl_WorkGroupID.x; place < count; place += gl_NumWorkGroups.x) {
            uint entry = large_impostors[FOR_MAPS * BLOCK_CAPACITY + place];
            draw_impostor(entry >> BAND_BITS, int(bitfieldExtract(entry, 0, BAND_BITS)));
        }
    } else {
        uint count = min(work.queues[QUEUE_IMPOSTORS + FOR_MAPS].w, mesh_frame.impostor_capacities[FOR_MAPS]);
        for (uint index = gl_GlobalInvocationID.x; index < count; index += gl_NumWorkGroups.x * IMPOSTOR_GROUP) draw_impostor(index, 0);
    }
}
