// What the shading passes share. There is one for each kind of surface, so that none carries the code
// and the registers of another. Grass and ground interleave pixel by pixel, so a group first packs
// the pixels of its own kind into its lowest lanes, and its other lanes end at once.
//
// The including shader defines `bool is_own(uint id, float depth)`.
#ifndef SHADING_PIXELS
#define SHADING_PIXELS

#include "lib/surface.glsl"
#include "lib/view.glsl"
#include "shading/shared.glsl"
#include "sky/sky.glsl"
#include "terrain/water_level.glsl"
#include "visibility/buffer.glsl"

layout(local_size_x = SHADING_TILE_WIDTH * SHADING_TILE_HEIGHT) in;

layout(binding = BIND_RADIANCE, rgba16f) uniform image2D radiances;
layout(binding = BIND_MOTION, rg16f) writeonly uniform image2D motions;
layout(binding = BIND_OUTLINES, rgba8_snorm) writeonly uniform image2D outlines;

bool is_own(uint id, float depth);

struct Pixel {
    ivec2 at;
    uint id;
    float depth;
};

shared uint own_count;
shared uint own_lanes[gl_WorkGroupSize.x];

// Lanes run down the tile's columns, so that neighbouring ones make a block and not a line.
Pixel pixel_of_lane(uint lane) {
    uvec2 corner = gl_WorkGroupID.xy * uvec2(SHADING_TILE_WIDTH, SHADING_TILE_HEIGHT);
    ivec2 at = ivec2(corner + uvec2(lane / SHADING_TILE_HEIGHT, lane % SHADING_TILE_HEIGHT));
    if (is_outside_picture(at)) return Pixel(at, ENGINE_ID, 0.0);
    return Pixel(at, texelFetch(visibility, at, 0).x, texelFetch(depths, at, 0).x);
}

// False for a lane that is left with no pixel.
bool take_pixel(out Pixel pixel) {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) own_count = 0u;
    pixel = pixel_of_lane(lane);
    barrier();
    if (pixel.id != ENGINE_ID && is_own(pixel.id, pixel.depth)) own_lanes[atomicAdd(own_count, 1u)] = lane;
    barrier();
    if (lane >= own_count) return false;
    pixel = pixel_of_lane(own_lanes[lane]);
    return true;
}

// The engine's shadows are left in the radiance's place, before it is shaded.
float past_engine(ivec2 pixel) { return shading_frame.has_engine_shadow != 0u ? imageLoad(radiances, pixel).x : 1.0; }

// `previous` is where the point, or the direction if w is 0, was in the last frame.
void store_pixel(ivec2 pixel, vec3 radiance, vec4 previous, vec4 outline) {
    imageStore(radiances, pixel, vec4(min(radiance, BRIGHTEST), 1.0));
    imageStore(outlines, pixel, outline);
    imageStore(motions, pixel, vec4(motion_of(pixel, previous), 0.0, 0.0));
}

// What lies under water is left without haze, since the water pass adds that in front of itself.
void store_surface(ivec2 pixel, Surface surface, vec3 radiance) {
    float distance_m = distance(surface.position, frame.eye);
    vec3 direction = (surface.position - frame.eye) / distance_m;
    if (sky_frame.is_drawn != 0u && distance_to_water(direction) >= distance_m) radiance = with_haze(radiance, direction, distance_m);
    store_pixel(pixel, radiance, vec4(surface.previous_position, 1.0), surface.outline);
}

#endif
