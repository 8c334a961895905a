// What shading rebuilds from a pixel's id, whatever was hit.
#ifndef LIB_SURFACE
#define LIB_SURFACE

struct Surface {
    vec3 position;
    vec3 previous_position;
    vec3 normal;         // on the side that faces the eye
    vec3 albedo;
    vec3 transmittance;  // the share of the light on the far side that comes through
    float gloss;
    float occlusion;     // the share of ambient light that the surface's own creases let in
    float sunlight;      // and the share of the sun that its own relief does
    float dew;           // the share of it that drops cover, which is far above 1 in the glint of one
    float height_m;      // above the ground that the grass here stands on
    uint outline;        // as in `lib/outline.glsl`, in signed bytes, or zero if it has no straight edges
};

// A still, opaque, matt surface.
Surface plain_surface(vec3 position, vec3 normal, float height_m) {
    return Surface(position, position, normal, vec3(0.5), vec3(0.0), 0.0, 1.0, 1.0, 0.0, height_m, 0u);
}

#endif
