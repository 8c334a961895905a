// What the shading passes share. There is one for each kind of surface, so that none carries the code
// and the registers of another, and each takes its pixels from a list.
#ifndef SHADING_PIXELS
#define SHADING_PIXELS

#include "grass/shared.glsl"
#include "shading/lighting.glsl"
#include "shading/lists.glsl"
#include "shading/store.glsl"
#include "sky/sky.glsl"
#include "terrain/water_level.glsl"
#include "visibility/buffer.glsl"

layout(local_size_x = 64, local_size_x_id = 4) in;

layout(binding = BIND_PIXEL_LISTS) readonly buffer PixelLists { PixelList pixel_lists[PIXEL_LISTS]; };
layout(binding = BIND_LISTED_PIXELS) readonly buffer ListedPixels { uint listed_pixels[]; };

struct Pixel {
    uint listed;  // its X and Y, in 16 bits each
    uint id;
    float depth;
};

ivec2 place_of(uint listed) { return ivec2(listed & 0xffffu, listed >> 16); }

// False for a lane past the end of the list.
bool take_pixel(uint list, out Pixel pixel) {
    uint place = (gl_WorkGroupID.y * DISPATCH_ROW + gl_WorkGroupID.x) * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (place >= pixel_lists[list].count) return false;
    uint listed = listed_pixels[listed_index(list, place)];
    ivec2 at = place_of(listed);
    pixel = Pixel(listed, texelFetch(visibility, at, 0).x, texelFetch(depths, at, 0).x);
    return true;
}

Hit locate_hit(Pixel pixel) { return locate_hit(place_of(pixel.listed), pixel.id, pixel.depth); }

// Lights and stores a hit whose surface has been rebuilt.
void shade(Pixel pixel, Hit hit) {
    ivec2 at = place_of(afresh(pixel.listed, hit.surface.gloss));
    // First, which frees their registers.
    store_motion(at, vec4(hit.surface.previous_position, 1.0), unpackSnorm4x8(hit.surface.outline));
    // The engine's shadows are left in the radiance's place.
    if (shading_frame.has_engine_shadow != 0u) hit.past_engine = imageLoad(radiances, at).x;
    vec3 radiance = light_hit(hit);
    // What lies under water is left without haze, since the water pass adds that in front of itself.
    vec3 direction = (hit.surface.position - frame.eye) / hit.distance_m;
    if (sky_frame.is_drawn != 0u && distance_to_water(direction) >= hit.distance_m) radiance = with_haze(radiance, direction, hit.distance_m);
    store_radiance(place_of(afresh(pixel.listed, radiance.g)), radiance);
}

#endif
