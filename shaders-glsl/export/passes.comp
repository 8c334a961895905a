#version 460
// Describes the surface of each pixel in a band of rows, for compositing.

#include "export/shared.glsl"
#include "shading/any_hit.glsl"
#include "shading/lighting.glsl"
#include "water/depth.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_MOTION) uniform texture2D motions;
layout(binding = BIND_EXPORTED_PIXELS) writeonly buffer ExportedPixels { ExportedPixel exported_pixels[]; };
layout(push_constant) uniform Band { uint first_row; };

uint id_of(Hit hit) {
    if (hit.kind == KIND_BLADE || hit.kind == KIND_CARD) return ID_FIRST_SPECIES + load_blade(id_index(hit.id)).species;
    if (HAS_PLANTS && hit.kind == KIND_PLANT) return ID_FIRST_SPECIES + load_plant(load_instance(organ_id_index(hit.id))).species;
    return is_mesh(hit.kind) ? ID_MODEL : hit.kind == KIND_BODY ? ID_BODY : ID_GROUND;
}

ExportedPixel describe(ivec2 pixel) {
    const vec3 WATER_ALBEDO = vec3(0.02);
    vec2 motion = texelFetch(motions, pixel, 0).xy;
    float depth = texelFetch(depths, pixel, 0).x, nearest = depth_with_water(pixel, depth);
    if (nearest == 0.0) return ExportedPixel(vec3(0.0), SKY_DEPTH_M, vec3(0.0), 0u, motion);
    float depth_m = frame.near_m / nearest - frame.setback_m;
    if (nearest > depth) return ExportedPixel(UP, depth_m, WATER_ALBEDO, ID_WATER, motion);

    Hit hit = find_hit(pixel, depth);
    ExportedPixel exported = ExportedPixel(hit.surface.normal, depth_m, hit.surface.albedo, id_of(hit), motion);
    // Where plants are too far to draw, the ground is shaded as their mean leaf.
    if (is_in_canopy(hit) && hit.canopy.leaf_area > 0.0) {
        float seen_depth = view_depth(hit.canopy, hit.ground_normal, hit.to_eye), sharpness;
        float share = far_field_share(hit, seen_depth);
        Clump clump = far_clump(hit.canopy, hit.footprint_m, sharpness);
        exported.albedo = mix(exported.albedo, mean_leaf(hit.canopy, clump, seen_depth).albedo, share);
        if (exported.id == ID_GROUND && share > 0.5) exported.id = ID_FIRST_SPECIES + hit.canopy.dominant;
    }
    return exported;
}

void main() {
    uvec2 place = gl_GlobalInvocationID.xy;
    ivec2 pixel = ivec2(place.x, first_row + place.y);
    if (!is_outside_picture(pixel)) exported_pixels[place.y * frame.size_px.x + place.x] = describe(pixel);
}
