// Reads the trample field.
#ifndef INTERACTION_TRAMPLED
#define INTERACTION_TRAMPLED

#include "interaction/field.glsl"

layout(binding = BIND_FIELDS) uniform sampler2DArray fields;

// The lean along X and Z in this frame (xy) and the last (zw).
vec4 trample_lean(vec2 point) {
    if (interaction_frame.has_trails == 0u) return vec4(0.0);
    return textureLod(fields, vec3(field_uv(point), LAYER_TRAMPLE), 0.0) * field_presence(point);
}

// The same where the grass is also flattened by a mark, of which the flatter wins.
vec4 trample_lean(vec2 point, vec4 flattened) {
    vec4 trampled = trample_lean(point);
    return vec4(dot(trampled.xy, trampled.xy) > dot(flattened.xy, flattened.xy) ? trampled.xy : flattened.xy,
                dot(trampled.zw, trampled.zw) > dot(flattened.zw, flattened.zw) ? trampled.zw : flattened.zw);
}

// The share of its height that grass keeps.
float standing_share(vec2 point) { return cos(length(trample_lean(point).xy)); }

#endif
