// What the passes after culling read: instances, meshlets and the list of those to draw.
#ifndef MESHES_TABLES
#define MESHES_TABLES

#include "meshes/views.glsl"

layout(binding = BIND_INSTANCES) readonly buffer Instances { Instance instances[]; };
layout(binding = BIND_MESHLETS) readonly buffer Meshlets { Meshlet meshlets[]; };
layout(binding = BIND_MESH_VERTICES) readonly buffer MeshVertices { MeshVertex mesh_vertices[]; };
layout(binding = BIND_VARIANTS) readonly buffer Variants { Variant variants[]; };
layout(binding = BIND_MESH_MATERIALS) readonly buffer MeshMaterials { MeshMaterial mesh_materials[]; };
layout(binding = BIND_MESHLET_JOBS) readonly buffer MeshletJobs { uvec2 meshlet_jobs[]; };
layout(binding = BIND_MESH_COLORS) uniform sampler2DArray mesh_colors;

// A triangle's id is its job and its place in that job's meshlet.
uint triangle_id(uint job, uint triangle) { return KIND_MESH << ID_KIND_SHIFT | job * MESHLET_SIZE + triangle; }
uint job_of(uint id) { return bitfieldExtract(id, 0, int(ID_KIND_SHIFT)) / MESHLET_SIZE; }

uvec3 triangle_corners(uint meshlet, uint triangle) {
    uint bytes = meshlets[meshlet].triangles[triangle];
    return uvec3(bytes, bytes >> 8, bytes >> 16) & 255u;
}

MeshVertex meshlet_vertex(uint meshlet, uint corner) { return mesh_vertices[meshlet * MESHLET_SIZE + corner]; }

// The mip for a triangle of these two areas. It is a level sharper than its pixels, so that needles
// stay apart; the temporal filter averages them.
float mip_of(float uv_area, float area_px) {
    return 0.5 * log2(abs(uv_area) / max(abs(area_px), 1e-9) + 1e-18) + log2(float(textureSize(mesh_colors, 0).x)) - 1.0;
}

// Reads a map, whose sampler repeats, with any wrap modes.
vec4 sample_map(sampler2DArray maps, float layer, uint wrap, vec2 uv, float mip) {
    if (wrap != WRAP_REPEAT) {
        uvec2 mode = uvec2(wrap & ((1u << WRAP_BITS) - 1u), wrap >> WRAP_BITS);
        vec2 folded = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(mode, uvec2(WRAP_MIRROR)));
        // Half a texel of the coarser mip keeps the filter from reaching round to the far edge.
        float inset = 0.5 * min(exp2(ceil(max(mip, 0.0))) / float(textureSize(maps, 0).x), 1.0);
        uv = mix(clamp(folded, inset, 1.0 - inset), uv, equal(mode, uvec2(WRAP_REPEAT)));
    }
    return textureLod(maps, vec3(uv, layer), mip);
}

vec3 uv_and_alpha(MeshVertex vertex) { return vec3(vertex.uv, 1.0 - unpackUnorm4x8(vertex.motion).w); }

// The alpha test, for a material that has a cutoff.
bool is_cut_out(MeshMaterial material, vec3 uv_alpha, float mip) {
    // Any coarser, and the cards of a crown would close up into blobs.
    if ((material.flags & MESH_MATERIAL_CROWN_NORMALS) != 0u) mip -= 1.0;
    float map_alpha = material.color_layer < 0.0 ? 1.0 : sample_map(mesh_colors, material.color_layer, material.color_wrap, uv_alpha.xy, mip).a;
    const float ROUNDING = 1.00001;  // an alpha of 1 may come out just under that once it is interpolated
    return map_alpha * uv_alpha.z * ROUNDING < material.cutoff;
}

#endif
