// A compute rasteriser for meshlets, whose triangles may be of any size.
//
// A group takes a meshlet. Each lane poses one vertex, then draws one triangle if it is small. The
// whole group shares each middling triangle. A large one is cut into square blocks, which a second
// dispatch draws, a group to a block.
//
// The including shader defines FOR_MAPS (0 or 1), `is_occluded`, `stored_depth` and `store`.

#include "lib/edges.glsl"
#include "lib/walk.glsl"
#include "meshes/pose.glsl"
#include "meshes/queues.glsl"

layout(local_size_x = MESHLET_SIZE) in;
layout(constant_id = 0) const bool DRAWS_BLOCKS = false;

layout(binding = BIND_BLOCKS) buffer Blocks { uvec2 blocks[]; };

// The largest bounding boxes for one lane and for one group, in pixels.
const int SMALL_AREA = 16;
const int MIDDLING_AREA = 384;
const int BLOCK_SIDE = 48;

struct Corner {
    vec4 at;
    vec3 uv_alpha;
    float presence;
};

struct Triangle {
    Corner a, b, c;
    ivec2 low, size;  // of its bounding box
    float winding;    // negative if it faces the eye
    float mip;
    uint id;
};

shared Corner corners[MESHLET_SIZE];
shared uint middling[MESHLET_SIZE];
shared uint middling_count;

// The group's present job.
Job job;
MeshMaterial mesh_material;

void begin(uint index) {
    job = unpack_job(meshlet_jobs[FOR_MAPS * MESHLET_CAPACITY + index]);
    if (FOR_MAPS == 0u) job.view = VIEW_PICTURE;
    mesh_material = mesh_materials[meshlets[job.meshlet].mesh_material];
}

Corner pose_corner(uint corner) {
    MeshVertex vertex = meshlet_vertex(job.meshlet, corner);
    vec4 pose = posed(instances[job.instance], vertex);
    return Corner(project(job.view, pose.xyz), uv_and_alpha(vertex), pose.w);
}

// False if it can cover no pixel.
bool set_up(Corner a, Corner b, Corner c, uint id, out Triangle triangle) {
    // What is left unset, a compiler carries in registers round the callers' loops.
    triangle = Triangle(a, b, c, ivec2(0), ivec2(0), 0.0, 0.0, id);
    vec4 box = FOR_MAPS == 1u ? pixel_bounds(a.at, b.at, c.at, 0.0, vec2(mesh_frame.map_side)) : pixel_bounds(a.at, b.at, c.at, frame.near_m, vec2(frame.size_px));
    vec2 low = box.xy, high = box.zw;
    if (any(lessThanEqual(high, low)) || a.presence + b.presence + c.presence == 0.0) return false;

    float winding = winding_of(a.at, b.at, c.at, low);
    if (FOR_MAPS == 0u && winding > 0.0 && (mesh_material.flags & MESH_MATERIAL_TWO_SIDED) == 0u) return false;
    float mip = mesh_material.cutoff > 0.0 ? mip_of(cross_2d((b.uv_alpha - a.uv_alpha).xy, (c.uv_alpha - a.uv_alpha).xy), winding / (a.at.w * b.at.w * c.at.w)) : 0.0;
    triangle = Triangle(a, b, c, ivec2(low), ivec2(high - low), winding, mip, id);
    return winding != 0.0;
}

void draw_pixel(Triangle t, ivec2 pixel, vec3 weights) {
    vec2 zw = mat3x2(t.a.at.zw, t.b.at.zw, t.c.at.zw) * weights;
    float depth = zw.x / zw.y;
    // Most leaves are hidden, and this spares them the texture and the atomic.
    if (!(depth > stored_depth(job.view, pixel))) return;
    if (FOR_MAPS == 0u && (depth > 1.0 || is_dithered_out(job.dither_range, uvec2(pixel)))) return;
    if (mesh_material.cutoff > 0.0) {
        vec3 uv_alpha = mat3(t.a.uv_alpha, t.b.uv_alpha, t.c.uv_alpha) * weights / (weights.x + weights.y + weights.z);
        if (is_cut_out(mesh_material, uv_alpha, t.mip)) return;
    }
    store(job.view, pixel, depth, t.id);
}

Edges edges_of(Triangle t, ivec2 first) { return inward_edges(t.a.at, t.b.at, t.c.at, t.winding, first); }

void draw_box(Triangle triangle, ivec2 low, ivec2 size, uint lane, uint lanes) {
    Edges edges = edges_of(triangle, low);
    for (Walk walk = start_walk(size, lane, lanes); is_walking(walk); take_step(walk)) {
        vec3 weights;
        if (covers(edges, walk.place, weights)) draw_pixel(triangle, low + ivec2(walk.place), weights);
    }
}

void queue_blocks(Triangle t) {
    for (int y = t.low.y; y < t.low.y + t.size.y; y += BLOCK_SIDE) {
        for (int x = t.low.x; x < t.low.x + t.size.x; x += BLOCK_SIDE) {
            if (misses_square(edges_of(t, ivec2(x, y)), BLOCK_SIDE)) continue;
            uint index = enqueue(QUEUE_BLOCKS + FOR_MAPS);
            if (index < BLOCK_CAPACITY) blocks[FOR_MAPS * BLOCK_CAPACITY + index] = uvec2(t.id, x | y << 16);
        }
    }
}

bool set_up_shared(uint index, uint triangle_index, out Triangle triangle) {
    uvec3 at = triangle_corners(job.meshlet, triangle_index);
    return set_up(corners[at.x], corners[at.y], corners[at.z], triangle_id(index, triangle_index), triangle);
}

void draw_or_queue(uint index, uint triangle_index) {
    Triangle triangle;
    if (!set_up_shared(index, triangle_index, triangle)) return;
    int area = triangle.size.x * triangle.size.y;
    if (area <= SMALL_AREA) draw_box(triangle, triangle.low, triangle.size, 0u, 1u);
    else if (area <= MIDDLING_AREA) middling[atomicAdd(middling_count, 1u)] = triangle_index;
    else queue_blocks(triangle);
}

void draw_meshlet(uint index, uint lane) {
    begin(index);
    if (is_occluded(meshlet_sphere(instances[job.instance], meshlets[job.meshlet].sphere))) return;
    if (lane == 0u) middling_count = 0u;
    if (lane < meshlets[job.meshlet].vertex_count) corners[lane] = pose_corner(lane);
    barrier();

    if (lane < meshlets[job.meshlet].triangle_count) draw_or_queue(index, lane);
    barrier();

    // Teams of lanes share the setting up of a triangle among fewer than the whole group.
    const uint TEAM = 16u;
    for (uint next = lane / TEAM; next < middling_count; next += MESHLET_SIZE / TEAM) {
        Triangle triangle;
        if (set_up_shared(index, middling[next], triangle)) draw_box(triangle, triangle.low, triangle.size, lane % TEAM, TEAM);
    }
}

void draw_block(uint index, uint lane) {
    uvec2 block = blocks[FOR_MAPS * BLOCK_CAPACITY + index];
    begin(job_of(block.x));
    if (lane < 3u) corners[lane] = pose_corner(triangle_corners(job.meshlet, block.x % MESHLET_SIZE)[lane]);
    barrier();

    Triangle triangle;
    if (!set_up(corners[0], corners[1], corners[2], block.x, triangle)) return;
    ivec2 low = ivec2(block.y & 0xffffu, block.y >> 16);
    draw_box(triangle, low, clamp(triangle.low + triangle.size - low, 0, BLOCK_SIDE), lane, MESHLET_SIZE);
}

void main() {
    uint count = DRAWS_BLOCKS ? min(work.queues[QUEUE_BLOCKS + FOR_MAPS].w, BLOCK_CAPACITY)
                              : min(work.queues[QUEUE_MESHLETS + FOR_MAPS].w, MESHLET_CAPACITY);
    for (uint index = gl_WorkGroupID.x; index < count; index += gl_NumWorkGroups.x) {
        if (DRAWS_BLOCKS) draw_block(index, gl_LocalInvocationIndex);
        else draw_meshlet(index, gl_LocalInvocationIndex);
        barrier();
    }
}
