// A compute rasteriser for impostors. A lane draws one if it is small. A large one is left to a second
// dispatch, where it has a whole group.
//
// The including shader defines FOR_MAPS (0 or 1), `stored_depth` and `store`.

#include "meshes/impostor.glsl"
#include "meshes/queues.glsl"

layout(local_size_x = IMPOSTOR_GROUP) in;
layout(constant_id = 0) const bool DRAWS_LARGE = false;

layout(binding = BIND_LARGE_IMPOSTORS) buffer LargeImpostors { uint large_impostors[]; };

// The largest bounding box for one lane, in pixels.
const int SMALL_AREA = 64;

// Draws pixels `lane`, `lane + lanes` and so on of its bounding box, in reading order.
void draw_impostor(uint index, uint lane, uint lanes) {
    Impostor impostor = impostors[FOR_MAPS * mesh_frame.impostor_capacities.x + index];
    uint view = FOR_MAPS == 1u ? impostor_view(impostor) : VIEW_PICTURE;
    Sprite sprite = sprite_of(view, impostor, billboard_in(view, impostor));
    vec2 limit = FOR_MAPS == 1u ? vec2(mesh_frame.map_side) : vec2(frame.size_px);
    ivec2 low = ivec2(clamp(ceil(sprite.center_px - sprite.reach_px - 0.5), vec2(0.0), limit));
    ivec2 size = max(ivec2(clamp(floor(sprite.center_px + sprite.reach_px + 0.5), vec2(0.0), limit)) - low, 0);
    if (!DRAWS_LARGE && size.x * size.y > SMALL_AREA) {
        uint place = enqueue(QUEUE_LARGE_IMPOSTORS + FOR_MAPS);
        // With the queue full the lane draws it after all, which is only slow.
        if (place < BLOCK_CAPACITY) {
            large_impostors[FOR_MAPS * BLOCK_CAPACITY + place] = index;
            return;
        }
    }
    float per_width = 1.0 / float(size.x);
    for (int step = int(lane); step < size.x * size.y; step += int(lanes)) {
        int row = int((float(step) + 0.5) * per_width);
        ivec2 pixel = low + ivec2(step - row * size.x, row);
        float stored = stored_depth(view, pixel);
        float depth = sprite_sample(sprite, pixel, stored);
        if (depth > stored) store(view, pixel, depth, impostor_id(index));
    }
}

void main() {
    if (DRAWS_LARGE) {
        uint count = min(work.queues[QUEUE_LARGE_IMPOSTORS + FOR_MAPS].w, BLOCK_CAPACITY);
        for (uint place = gl_WorkGroupID.x; place < count; place += gl_NumWorkGroups.x) {
            draw_impostor(large_impostors[FOR_MAPS * BLOCK_CAPACITY + place], gl_LocalInvocationIndex, IMPOSTOR_GROUP);
        }
    } else {
        uint count = min(work.queues[QUEUE_IMPOSTORS + FOR_MAPS].w, mesh_frame.impostor_capacities[FOR_MAPS]);
        for (uint index = gl_GlobalInvocationID.x; index < count; index += gl_NumWorkGroups.x * IMPOSTOR_GROUP) draw_impostor(index, 0u, 1u);
    }
}
