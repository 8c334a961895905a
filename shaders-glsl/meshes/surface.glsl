// Rebuilds the surface of rock, a plant or a placed mesh from a triangle's id.
#ifndef MESHES_SURFACE
#define MESHES_SURFACE

#include "lib/registers.glsl"
#include "meshes/crown.glsl"
#include "lib/edges.glsl"
#include "meshes/footing.glsl"
#include "meshes/pose.glsl"
#include "terrain/material.glsl"

layout(binding = BIND_MESH_NORMALS) uniform sampler2DArray mesh_normals;

// The triangle under a pixel.
struct Facet {
    Instance instance;
    MeshMaterial mesh_material;
    uint meshlet;
    uvec3 corners;
    MeshVertex a, b, c;
    vec3 weights;
    vec3 ab, ac;
    vec3 moved;   // since the last frame
    vec3 face;    // its own normal, towards the eye
    vec3 normal;  // its vertices', on the same side unless they are a crown's
};

Facet find_facet(uint id, ivec2 pixel) {
    Job job = unpack_job(meshlet_jobs[job_of(id)]);
    uvec3 corners = triangle_corners(job.meshlet, id % MESHLET_SIZE);
    Facet f;
    f.instance = instances[job.instance];
    f.mesh_material = mesh_materials[meshlets[job.meshlet].mesh_material];
    f.meshlet = job.meshlet;
    f.corners = corners;
    f.a = meshlet_vertex(job.meshlet, corners.x);
    vec3 a = posed(f.instance, f.a).xyz, a_moved = movement(f.instance, f.a);
    f.b = meshlet_vertex(job.meshlet, corners.y);
    vec3 b = posed(f.instance, f.b).xyz, b_moved = movement(f.instance, f.b);
    f.c = meshlet_vertex(job.meshlet, corners.z);
    vec3 c = posed(f.instance, f.c).xyz, c_moved = movement(f.instance, f.c);
    f.weights = abs(edges_at(project(VIEW_PICTURE, a), project(VIEW_PICTURE, b), project(VIEW_PICTURE, c), vec2(pixel) + 0.5).weights) + 1e-20;
    f.weights /= f.weights.x + f.weights.y + f.weights.z;
    f.moved = mat3(a_moved, b_moved, c_moved) * f.weights;
    f.ab = b - a;
    f.ac = c - a;
    f.face = direction_of(cross(direction_of(f.ab), direction_of(f.ac)));
    vec3 normal = mat3(vertex_normal(f.a), vertex_normal(f.b), vertex_normal(f.c)) * f.weights;
    f.normal = normalize(rotate(f.instance.rotation, normal) + f.face * 1e-3 + UP * 1e-6);
    if (dot(f.face, to_viewer(a)) < 0.0) {
        f.face = -f.face;
        if ((f.mesh_material.flags & MESH_MATERIAL_CROWN_NORMALS) == 0u) f.normal = -f.normal;
    }
    return f;
}

vec4 blend_bytes(Facet f, uint a, uint b, uint c) { return mat3x4(unpackUnorm4x8(a), unpackUnorm4x8(b), unpackUnorm4x8(c)) * f.weights; }

// Tilts `normal` by the model's normal map. Where a file gives no tangents, they come from the triangle.
vec3 apply_normal_map(vec3 normal, Facet f, float area_px) {
    uint row = meshlets[f.meshlet].normal_mapping;
    MeshVertex a = f.a, b = f.b, c = f.c;
    vec3 tangent = vec3(0.0);
    if (row != 0u) {
        a = meshlet_vertex(row, f.corners.x);
        b = meshlet_vertex(row, f.corners.y);
        c = meshlet_vertex(row, f.corners.z);
        tangent = mat3(a.position, b.position, c.position) * f.weights;
    }
    vec2 uv_ab = b.uv - a.uv;
    vec2 uv_ac = c.uv - a.uv;
    float uv_area = cross_2d(uv_ab, uv_ac);
    vec3 right = (f.ab * uv_ac.y - f.ac * uv_ab.y) * sign(uv_area);
    vec3 up = (f.ab * uv_ac.x - f.ac * uv_ab.x) * sign(uv_area);
    if (tangent != vec3(0.0)) {
        vec3 front = mat3(vertex_normal(f.a), vertex_normal(f.b), vertex_normal(f.c)) * f.weights;
        right = rotate(f.instance.rotation, tangent);
        up = rotate(f.instance.rotation, cross(front, tangent)) * (a.normal_material >> 24 == 0u ? 1.0 : -1.0);
    }
    float mip = mip_of(uv_area, area_px) + log2(float(textureSize(mesh_normals, 0).x) / float(textureSize(mesh_colors, 0).x));
    vec2 uv = mat3x2(a.uv, b.uv, c.uv) * f.weights;
    vec3 bump = sample_map(mesh_normals, f.mesh_material.normal_layer, f.mesh_material.normal_wrap, uv, mip).xyz * 2.0 - 1.0;
    vec3 tilt = (direction_of(right) * bump.x + direction_of(up) * bump.y) * f.mesh_material.normal_scale;
    const float MIN_BUMP_Z = 0.1;  // no map may turn the normal into the surface
    return normalize(normal * max(bump.z, MIN_BUMP_Z) + tilt - normal * dot(tilt, normal));
}

// The model's own colour and normal maps.
void apply_mesh_material(inout Surface surface, Facet f, vec3 to_eye, float footprint_m) {
    vec2 uv = mat3x2(f.a.uv, f.b.uv, f.c.uv) * f.weights;
    const float MIN_COSINE = 0.3;  // keeps a face that is seen edge-on from blurring away
    float area_px = length(cross(f.ab, f.ac)) * max(dot(f.face, to_eye), MIN_COSINE) / square(footprint_m);
    float mip = mip_of(cross_2d(f.b.uv - f.a.uv, f.c.uv - f.a.uv), area_px);
    surface.albedo = f.mesh_material.color;
    if (f.mesh_material.color_layer >= 0.0) surface.albedo *= sample_map(mesh_colors, f.mesh_material.color_layer, f.mesh_material.color_wrap, uv, mip).rgb;
    surface.gloss = f.mesh_material.gloss;

    bool is_crown = (f.mesh_material.flags & MESH_MATERIAL_CROWN_NORMALS) != 0u;
    // Near by, each leaf has its own normal. Far off only the crown's matters.
    const vec2 DISTANT_MIPS = vec2(1.0, 4.5);
    const vec2 LEAF_WEIGHT = vec2(0.65, 0.2);  // near and far, against 1 for the crown
    float distant = smoothstep(DISTANT_MIPS.x, DISTANT_MIPS.y, mip);
    if (is_crown) {
        surface.normal = direction_of(mix(crown_normal(f.normal, to_eye), f.face, within(LEAF_WEIGHT, distant)));
        surface.gloss = mix(surface.gloss, CROWN_GLOSS, distant);
    }
    if (f.mesh_material.normal_layer >= 0.0) surface.normal = apply_normal_map(surface.normal, f, area_px);
}

// A material is sized for hillsides, so from arm's length its lowest layer is laid on again, smaller.
void add_grain(inout Surface surface, uint material, vec3 face, float footprint_m) {
    const float FINER = 6.0;
    const float STRENGTH = 0.8;  // by eye: more is grittier
    // It fades out as a pixel grows to this share of its repeat, before the tiling can show.
    const vec2 FADE_FOOTPRINT = vec2(0.01, 0.035);
    float repeats_per_m = materials[material].layers[0].repeats_per_m * FINER;
    float footprint = footprint_m * repeats_per_m;
    float strength = STRENGTH * fade_out(FADE_FOOTPRINT.x, FADE_FOOTPRINT.y, footprint);
    if (strength == 0.0) return;
    vec3 at = vec3(frame.origin & (MATERIAL_PERIOD_M - 1)) + surface.position;
    vec3 size = abs(face);
    vec3 u = size.x > max(size.y, size.z) ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
    vec3 v = size.y > max(size.x, size.z) ? vec3(0.0, 0.0, 1.0) : -UP;
    Texel grain = layer_texel(materials[material].layers[0].image, vec2(dot(at, u), dot(at, v)) * repeats_per_m, footprint);
    surface.albedo *= mix(1.0, luminance(grain.albedo) / luminance(materials[material].layers[0].mean_albedo), strength);
    surface.normal = normalize(surface.normal + (u * grain.bump.x + v * grain.bump.y) * strength);
}

// What the voxels of a cliff are too coarse for: thin beds, and the stains of water running down.
void weather(inout Surface surface, float bed_shade, float wall, float footprint_m) {
    vec3 at = vec3(frame.origin & (MATERIAL_PERIOD_M - 1)) + surface.position;
    vec2 across = vec2(at.x + at.z, at.y);
    // Repeats of the noise across and up the wall: beds are long and thin, and stains narrow and tall.
    const vec2 BEDS_PER_M = vec2(1.0 / 256.0, 1.0 / 8.0);
    const float STEP_M = 0.05;  // of the finite difference that gives the beds' slope
    float bed = filtered_noise(across * BEDS_PER_M, footprint_m * BEDS_PER_M.y).r;
    float bed_above = filtered_noise((across + vec2(0.0, STEP_M)) * BEDS_PER_M, footprint_m * BEDS_PER_M.y).r;
    const vec2 STAINS_PER_M = vec2(1.0 / 16.0, 1.0 / 256.0);
    vec2 facing = square(surface.normal.x) > square(surface.normal.z) ? at.zy : at.xy;
    float stain = filtered_noise(facing * STAINS_PER_M, footprint_m * STAINS_PER_M.x).g;
    const float PATCH_PERIOD_M = 128.0;
    float patches = filtered_noise(across / PATCH_PERIOD_M, footprint_m / PATCH_PERIOD_M).r;

    // How far a unit of noise makes a bed stand out, and moves it from the dark, cool tint to the pale, warm one.
    const float BED_RELIEF_M = 0.35;
    const float BED_CONTRAST = 0.9;
    const vec3 DARK_BED = vec3(0.58, 0.59, 0.62);
    const vec3 PALE_BED = vec3(1.22, 1.1, 0.92);
    surface.normal = normalize(surface.normal + UP * ((bed - bed_above) / STEP_M * BED_RELIEF_M * wall));
    vec3 tone = mix(DARK_BED, PALE_BED, saturate(bed_shade + BED_CONTRAST * (bed - 0.5)));
    // Old faces are grey with lichen, and those that water runs down are nearly black.
    // Each sets in over a range of its own noise, which the other's noise frays. All are matched by eye.
    const vec3 LICHEN = vec3(0.56, 0.6, 0.62);
    const vec2 LICHEN_ONSET = vec2(0.47, 0.62), STAIN_ONSET = vec2(0.5, 0.66);
    const float LICHEN_FRAY = 0.25, STAIN_FRAY = 0.7;
    const float LICHEN_OPACITY = 0.8, STAIN_OPACITY = 0.6;
    const float WEATHERED_GLOSS = 0.4;  // as a share of the material's
    tone = mix(tone, LICHEN, LICHEN_OPACITY * smoothstep(LICHEN_ONSET.x, LICHEN_ONSET.y, patches + LICHEN_FRAY * (stain - 0.5)));
    tone *= 1.0 - STAIN_OPACITY * smoothstep(STAIN_ONSET.x, STAIN_ONSET.y, stain + STAIN_FRAY * (patches - 0.5));
    surface.albedo *= mix(vec3(1.0), tone, wall);
    surface.gloss *= WEATHERED_GLOSS;
}

// A model's own materials, and the light in its crown.
void dress_model(inout Surface surface, inout Footing footing, Facet f, vec3 tint, float openness) {
    float footprint_m = footprint_at(surface.position);
    apply_mesh_material(surface, f, direction_to_viewer(surface.position), footprint_m);
    surface.albedo = min(surface.albedo * tint, MAX_MATERIAL_ALBEDO);
    surface.transmittance = leaf_transmittance(surface.albedo, f.mesh_material.translucency);
    // From where a pixel is as wide as a leaf, to where the impostor takes over.
    const vec2 UNRESOLVED_M = vec2(0.015, 0.07);
    float unresolved = ramp(UNRESOLVED_M.x, UNRESOLVED_M.y, footprint_m);
    if (f.instance.sway > 0.0) surface.occlusion = mix(surface.occlusion, crown_light(openness), unresolved);
    if (f.mesh_material.translucency > 0.0) {
        footing.own_sunlight = mix(1.0, crown_sunlight(openness), unresolved);
        blend_leaves(surface, unresolved);
    }
}

// Where a face of rock turns sharply from its vertices' normal, there is an edge to keep.
vec3 rock_normal(Facet f) {
    const vec2 EDGE_COSINE = vec2(0.75, 0.97);
    const float FACETING = 0.3;       // the face's share of the normal everywhere
    const float EDGE_FACETING = 0.5;  // and what it gains at an edge
    return normalize(mix(f.normal, f.face, FACETING + EDGE_FACETING * fade_out(EDGE_COSINE.x, EDGE_COSINE.y, dot(f.normal, f.face))));
}

// A ledge's vertices also belong to the wall below it, so its grass fades out from 53 to 70 degrees of slope.
float ledge_grass(Facet f) {
    const vec2 LEDGE_COSINE = vec2(0.35, 0.6);
    return blend_bytes(f, f.a.motion, f.b.motion, f.c.motion).y * smoothstep(LEDGE_COSINE.x, LEDGE_COSINE.y, f.face.y);
}

// The ground creeps up the foot of whatever lies on it, so that no seam shows. Returns its share, and turns `normal` to it.
float ground_at_foot(Surface surface, float radius_m, inout vec3 normal, inout MaterialMix mixed) {
    const float FOOT_M = 0.5;
    const float FOOT_SHARE = 0.15;       // of the radius, so that a small stone is not covered
    const float FOOT_FLATTENING = 0.45;  // how far the normal turns to the ground's
    vec2 point = surface.position.xz;
    vec3 ground_normal = craggy_normal(point);
    float foot = fade_out(0.0, min(FOOT_M, FOOT_SHARE * radius_m), surface.height_m * ground_normal.y);
    if (foot == 0.0) return 0.0;
    normal = normalize(mix(normal, ground_normal, FOOT_FLATTENING * foot));
    mixed = materials_at(point, map_lod(point));
    mixed.weights *= foot;
    return foot;
}

// On a grassy ledge, `cover` and `ledge_species` say what grows there, and the footing's normal is the ledge's.
Surface mesh_surface(uint id, ivec2 pixel, vec3 position, inout float cover, inout uint ledge_species, out Footing footing) {
    Facet f = find_facet(id, pixel);
    bool is_volume = f.instance.rock_spacing_m > 0.0, is_model = !is_volume && f.instance.material == NO_MATERIAL;
    Surface surface = plain_surface(position, f.normal, position.y - ground_height(position.xz));
    surface.previous_position -= f.moved;
    vec4 color_openness = blend_bytes(f, f.a.color_openness, f.b.color_openness, f.c.color_openness);
    vec3 tint = is_volume ? vec3(1.0) : color_openness.rgb * color_openness.rgb * f.instance.tint;
    surface.occlusion = hollow_light(color_openness.a);
    footing = f.mesh_material.translucency > 0.0 ? plain_footing(vec3(0.0), LEAF_SOFTNESS * f.instance.sphere.w) : plain_footing(direction_of(f.face + f.normal), 0.0);
    if (is_model) dress_model(surface, footing, f, tint, color_openness.a);

    // The rest is covered with the ground's materials, as is a model's foot.
    Surface covered = surface;
    covered.normal = is_volume ? rock_normal(f) : f.normal;
    float grass = is_volume ? ledge_grass(f) : 0.0;
    uvec3 motions = uvec3(f.a.motion, f.b.motion, f.c.motion) & 0xffffu;
    ledge_species = max(motions.x, max(motions.y, motions.z)) & 31u;
    uvec3 kinds = is_volume ? uvec3(f.a.normal_material, f.b.normal_material, f.c.normal_material) >> 24 : uvec3(f.instance.material);
    // A model's colours and a rock's share their room.
    uvec3 looks = is_model ? stow(surface.albedo, surface.transmittance) : stow(tint, vec3(color_openness.r, grass, 0.0));
    uvec3 normals = stow(surface.normal, footing.normal);

    MaterialMix mixed = EMPTY_MIX;
    float foot = f.instance.sway > 0.0 ? 0.0 : ground_at_foot(surface, f.instance.sphere.w, covered.normal, mixed);
    if (!is_model) {
        for (int corner = 0; corner < 3; corner++) add_material(mixed, kinds[corner], f.weights[corner] * (1.0 - foot) * (1.0 - grass));
        add_material(mixed, 0u, (1.0 - foot) * grass);
    }
    if (!is_model || foot > 0.0) apply_material(covered, mixed);

    vec3 weathering_grass;
    unstow(looks, surface.albedo, surface.transmittance);
    unstow(looks, tint, weathering_grass);
    unstow(normals, surface.normal, footing.normal);
    grass = is_model ? 0.0 : weathering_grass.y;
    vec3 of_ground = max(foot, grass) > 0.0 ? ground_tint(position.xz) : vec3(1.0);
    covered.albedo *= mix(is_model ? vec3(1.0) : tint, of_ground, max(foot, grass));
    if (is_model) {
        surface.albedo = mix(surface.albedo, covered.albedo, foot * foot);
        return surface;
    }
    float footprint_m = footprint_at(position);
    add_grain(covered, kinds.x, surface.normal, footprint_m);
    if (!is_volume) return covered;

    // Weathering is for walls: it fades in from 32 to 60 degrees of slope.
    const vec2 WALL_COSINE = vec2(0.5, 0.85);
    weather(covered, weathering_grass.x, (1.0 - foot) * fade_out(WALL_COSINE.x, WALL_COSINE.y, abs(surface.normal.y)), footprint_m);
    // A bump that turned a face from the eye would mirror the sky.
    const float MIN_FACING_COSINE = 0.2;
    vec3 to_eye = direction_to_viewer(position);
    covered.normal = normalize(covered.normal + to_eye * max(MIN_FACING_COSINE - dot(covered.normal, to_eye), 0.0));
    const float MIN_GRASS = 0.02;  // a smaller share is shaded as bare rock
    if (grass > MIN_GRASS && surface.height_m > 0.0) {
        cover = grass;
        footing.lift_m = surface.height_m;
        covered.height_m = 0.0;
    }
    return covered;
}

#endif
