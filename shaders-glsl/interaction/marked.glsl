// Reads what cuts, fire and flattening have done to the grass, from the levels that `marks.comp` draws.
#ifndef INTERACTION_MARKED
#define INTERACTION_MARKED

#include "interaction/trampled.glsl"

struct Marks {
    float cut;  // the share that is missing of what stood above `cut_m`
    float cut_m;
    float cut_age_s;
    float burnt;
    float heat;
    vec4 lean;  // in this frame (xy) and the last (zw)
};

const Marks NO_MARKS = Marks(0.0, 0.0, 0.0, 0.0, 0.0, vec4(0.0));

bool has_marks() { return interaction_frame.mark_levels != 0u; }

mat2x4 mark_texels(vec2 point, int level) {
    if ((interaction_frame.mark_levels >> level & 1u) == 0u) return mat2x4(0.0);
    vec2 uv = pattern_point(point, FIELD_M << level) / float(FIELD_M << level);
    return mat2x4(textureLod(fields, vec3(uv, LAYER_MARKS + 2 * level), 0.0), textureLod(fields, vec3(uv, LAYER_MARKS + 2 * level + 1), 0.0));
}

Marks marks_at(vec2 point) {
    if (!has_marks()) return NO_MARKS;
    // The eye's height counts for half, since from above marks are seen square on.
    float ranges = length(vec3(point - frame.lod_eye.xz, 0.5 * frame.eye_height_m)) / FIRST_MARK_RANGE_M;
    int level;
    float blend = ramp(MARK_BLEND_START, 1.0, frexp(max(ranges, 0.5), level));
    level = min(level, MARK_LEVELS);
    mat2x4 texels = mark_texels(point, level) * (1.0 - blend);
    if (blend > 0.0) texels += mark_texels(point, level + 1) * blend;
    vec2 lean = texels[1].xy;
    return Marks(texels[0].x, texels[0].y / (texels[0].x + 1e-6), texels[0].z / (texels[0].x + 1e-6), texels[0].w, texels[1].w,
                 vec4(lean, lean - direction_of(lean) * texels[1].z));
}

// The length that is left of grass that was `whole_m` long.
float marked_length_m(Marks marks, float whole_m) {
    return (whole_m - marks.cut * max(whole_m - marks.cut_m, 0.0)) * (1.0 - BURNT_AWAY * marks.burnt);
}

#endif
