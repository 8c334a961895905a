// Reads an impostor: which of its pictures a view shows, where, and what a texel of that holds.
//
// The picture that was taken from the nearest direction is turned to face the view exactly. A tree is
// round enough for that not to show, and a blend of pictures would blur it.
#ifndef MESHES_IMPOSTOR
#define MESHES_IMPOSTOR

#include "meshes/tables.glsl"

#extension GL_EXT_samplerless_texture_functions : require
layout(binding = BIND_IMPOSTORS) readonly buffer Impostors { Impostor impostors[]; };
layout(binding = BIND_IMPOSTOR_ATLAS) uniform utexture2DArray impostor_atlas;

uint impostor_id(uint index) { return KIND_IMPOSTOR << ID_KIND_SHIFT | index; }
uint impostor_index(uint id) { return bitfieldExtract(id, 0, int(ID_KIND_SHIFT)); }

vec3 impostor_center(Impostor impostor) { return vec3(impostor.x, impostor.y, impostor.z); }
uint impostor_variant(Impostor impostor) { return impostor.variant_view_fade & 0xffffu; }
uint impostor_view(Impostor impostor) { return impostor.variant_view_fade >> 16 & 255u; }

// The radius and half the height of its cylinder.
vec2 impostor_size_m(Impostor impostor) { return variants[impostor_variant(impostor)].impostor_size_m * unpackHalf2x16(impostor.scales); }

// An impostor as it is seen from one direction.
struct Billboard {
    mat3 axes;      // right, up and towards the viewer
    vec3 extent_m;  // from the centre along each
    vec2 picture;   // the column and the row in the atlas, which lie between whole ones
    int layer;
};

Billboard billboard_towards(Impostor impostor, vec3 direction) {
    uint variant = impostor_variant(impostor);
    vec2 size_m = impostor_size_m(impostor);
    // From straight above, any bearing will do.
    vec2 level = normalize(direction.xz + vec2(1e-6, 0.0));
    float run = length(direction.xz), rise = abs(direction.y);
    vec3 right = vec3(level.y, 0.0, -level.x);
    float turn = atan(level.y, level.x) / TAU - unpackUnorm4x8(impostor.tint_bearing).w;
    return Billboard(mat3(right, cross(direction, right), direction),
                     vec3(size_m.x, size_m.y * run + size_m.x * rise, size_m.x * run + size_m.y * rise),
                     vec2(fract(turn) * float(IMPOSTOR_BEARINGS), clamp(atan(direction.y, run) / IMPOSTOR_ROW_RAD, 0.0, float(IMPOSTOR_ROWS - 1))),
                     variants[variant].impostor_layer);
}

// The texel at `at`, which runs from -1 to 1. `choice`, from 0 to 1, picks between two pictures that are
// about as near.
uvec2 impostor_texel(vec2 picture, int layer, int mip, vec2 at, float choice) {
    const float DISSOLVE = 0.06;  // as a share of the step between pictures
    ivec2 nearest = ivec2(picture + 0.5 + DISSOLVE * (choice - 0.5));
    if (nearest.x == IMPOSTOR_BEARINGS) nearest.x = 0;
    int side = IMPOSTOR_SIDE >> mip;
    ivec2 texel = clamp(ivec2((0.5 + 0.5 * at) * float(side)), 0, side - 1);
    return texelFetch(impostor_atlas, ivec3(nearest * side + texel, layer), mip).xy;
}

bool is_empty(uvec2 texel) { return texel.x == 0u; }

// From -1 at the back to 1 at the front.
float texel_depth(uvec2 texel) { return float(texel.x >> 24) * (2.0 / 255.0) - 1.0; }

// A billboard on the pixels of a view. It is small, so perspective is taken as even across it.
struct Sprite {
    vec2 center_px;
    mat2 from_px;   // to the picture's coordinates
    vec2 reach_px;  // half its bounding box, which is negative if it cannot be drawn
    vec2 center_zw;
    mat3x2 zw;      // the change of homogeneous depth along each of the picture's axes
    vec2 picture;
    int layer;
    int mip;
    float fade;
};

Billboard billboard_in(uint view, Impostor impostor) {
    return billboard_towards(impostor, view == VIEW_PICTURE ? direction_of(to_viewer(impostor_center(impostor))) : mesh_frame.maps[view].rows[2].xyz);
}

Sprite sprite_of(uint view, Impostor impostor, Billboard billboard) {
    vec4 center = project(view, impostor_center(impostor));
    mat3x4 axes;
    for (int axis = 0; axis < 3; axis++) axes[axis] = project_direction(view, billboard.axes[axis] * billboard.extent_m[axis]);
    Sprite sprite;
    sprite.center_px = center.xy / center.w;
    mat2 to_px = mat2(axes[0].xy - sprite.center_px * axes[0].w, axes[1].xy - sprite.center_px * axes[1].w) / center.w;
    sprite.from_px = inverse(to_px);
    bool is_ahead = view != VIEW_PICTURE || center.w - abs(axes[0].w) - abs(axes[1].w) - abs(axes[2].w) > frame.near_m;
    sprite.reach_px = is_ahead ? abs(to_px[0]) + abs(to_px[1]) : vec2(-1.0);
    sprite.center_zw = center.zw;
    sprite.zw = mat3x2(axes[0].zw, axes[1].zw, axes[2].zw);
    sprite.picture = billboard.picture;
    sprite.layer = billboard.layer;
    // Texels are a half to a whole pixel along the picture's longer side, and the temporal filter averages them.
    float side_px = 2.0 * max(length(to_px[0]), length(to_px[1]));
    sprite.mip = clamp(int(log2(float(IMPOSTOR_SIDE) / side_px)), 0, IMPOSTOR_MIPS - 1);
    sprite.fade = float(impostor.variant_view_fade >> 24) / 255.0;
    return sprite;
}

vec2 sprite_point(Sprite sprite, ivec2 pixel) { return sprite.from_px * (vec2(pixel) + 0.5 - sprite.center_px); }

uvec2 sprite_texel(Sprite sprite, vec2 at, ivec2 pixel) {
    // Transposed, so that it does not follow the dither of the cross-fade.
    return impostor_texel(sprite.picture, sprite.layer, sprite.mip, at, dither(uvec2(pixel.yx) + frame.corner_px.yx, frame.sample_index));
}

float sprite_depth(Sprite sprite, vec3 at) {
    vec2 zw = sprite.center_zw + sprite.zw * at;
    return zw.x / zw.y;
}

// The depth that a sprite has at a pixel, or 0 where it has nothing nearer than `stored`.
float sprite_sample(Sprite sprite, ivec2 pixel, float stored) {
    vec2 at = sprite_point(sprite, pixel);
    // Most trees are hidden by others, and this spares them the texture.
    if (!(max(abs(at.x), abs(at.y)) < 1.0 && sprite_depth(sprite, vec3(at, 1.0)) > stored)) return 0.0;
    uvec2 texel = sprite_texel(sprite, at, pixel);
    if (is_empty(texel) || is_dithered_out(vec2(0.0, sprite.fade), uvec2(pixel))) return 0.0;
    return sprite_depth(sprite, vec3(at, texel_depth(texel)));
}

#endif
