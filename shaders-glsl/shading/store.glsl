// Writes a shaded pixel.
#ifndef SHADING_STORE
#define SHADING_STORE

#include "lib/view.glsl"
#include "shading/shared.glsl"

layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;
layout(binding = BIND_MOTION, rg16f) writeonly uniform image2D motions;
layout(binding = BIND_OUTLINES, rgba8_snorm) writeonly uniform image2D outlines;

void store_radiance(ivec2 pixel, vec3 radiance) { imageStore(radiances, pixel, vec4(min(radiance, BRIGHTEST), 1.0)); }

// `previous` is where the point, or the direction if w is 0, was in the last frame.
void store_motion(ivec2 pixel, vec4 previous, vec4 outline) {
    imageStore(outlines, pixel, outline);
    imageStore(motions, pixel, vec4(motion_of(pixel, previous), 0.0, 0.0));
}

#endif
