#version 460
// Keeps a picture of the clouds up to date. A frame marches only the tiles whose turn it is, and moves
// the rest over from the last frame by their distances. Tiles, and not scattered texels, so that a
// group's rays take the same steps. The picture knows nothing of the land, so no leaf can streak it.
//
// A second layer of groups does the same for the panorama, which does not turn with the eye.

#include "lib/catmull_rom.glsl"
#include "sky/cumulus_march.glsl"
#include "sky/panorama_map.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BIND_CLOUD_REFRESH) uniform CloudRefreshBlock { CloudRefresh refresh; };
layout(binding = BIND_EARLIER_CLOUD_PICTURE) uniform sampler2D earlier_picture;
layout(binding = BIND_EARLIER_CLOUD_DISTANCES) uniform sampler2D earlier_distances_km;
layout(binding = BIND_CLOUD_PICTURE, rgba16f) writeonly uniform image2D picture;
layout(binding = BIND_CLOUD_DISTANCES, rg16f) writeonly uniform image2D distances_km;
layout(binding = BIND_CLOUD_PANORAMA, rgba16f) writeonly uniform image2D panorama;

// The pass lasts as long as its longest ray, almost however few they are. So turns are taken two at a
// time, and every other frame has none.
bool is_resting() { return (refresh.turn & 1u) != 0u; }

// Whether it is this tile's turn, if turns come every `period` frames, a power of two.
bool is_due(uint period) {
    // A Bayer matrix, so that the tiles of each turn are spread evenly.
    uvec2 tile = gl_WorkGroupID.xy;
    uint crossed = tile.x ^ tile.y;
    uint rank = (crossed & 1u) | (tile.y & 1u) << 1 | (crossed & 2u) << 1;
    return refresh.is_whole != 0u || ((2u * rank + refresh.turn) & (period - 1u)) == 0u;
}

vec2 earlier_uv(vec3 direction) {
    vec4 clip = frame.previous_clip_from_local * vec4(direction, 0.0);
    return clip.w > 0.0 ? 0.5 + 0.5 * clip.xy / clip.w : vec2(-1.0);
}

// False if the ray must be marched.
bool reproject(vec3 direction, vec2 size, out CloudRay ray) {
    // A ray meets clouds at many distances and is moved by one, so it is marched again before it has
    // slid this many texels.
    const float MAX_PARALLAX = 4.0;
    // A texel may come from this far outside the last picture's outermost ones, and from farther in a
    // frame of rest.
    const vec2 SLACK = vec2(0.02, 0.5);
    if (is_due(CLOUD_REFRESH_FRAMES)) return false;
    vec2 turned = earlier_uv(direction);
    float distance_m = 1e3 * textureLod(earlier_distances_km, turned, 0.0).y;
    vec2 uv = earlier_uv(direction * (distance_m + 1.0) + refresh.travel_m);
    float frames = MAX_PARALLAX / (length((uv - turned) * size) + 1e-6);
    if (is_due(1u << findMSB(uint(clamp(frames, 1.0, float(CLOUD_REFRESH_FRAMES)))))) return false;
    if (any(greaterThan(abs(uv - 0.5) * size, 0.5 * size - 0.5 + (is_resting() ? SLACK.y : SLACK.x)))) return false;
    vec4 color = max(catmull_rom(earlier_picture, uv), 0.0);
    vec2 distances_m = 1e3 * textureLod(earlier_distances_km, uv, 0.0).xy - dot(refresh.travel_m, direction);
    ray = CloudRay(vec4(color.rgb, min(color.a, 1.0)), max(distances_m, 0.0));
    return true;
}

// A store to a half float may round down, which would darken a texel each time that it is moved.
vec4 nearest_half(vec4 value) { return uintBitsToFloat((floatBitsToUint(value) + 0x1000u) & ~0x1fffu); }

void main() {
    const float BRIGHTEST_CLOUD = 1000.0;  // well inside a half float's range
    const float WIDEST_RAY_RAD = 0.012;    // a wider one would step over whole clouds
    bool is_panorama = gl_WorkGroupID.z == 1u;
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(is_panorama ? imageSize(panorama) : imageSize(picture));
    vec2 uv = (vec2(texel) + 0.5) / size;
    if (max(uv.x, uv.y) > 1.0 || (is_panorama && !is_due(CLOUD_REFRESH_FRAMES))) return;

    vec2 at_px = uv * vec2(frame.size_px) - frame.jitter_px;
    vec3 direction = is_panorama ? panorama_direction(uv) : normalize(frame.ray_corner + frame.ray_right * at_px.x + frame.ray_down * at_px.y);
    float texel_rad = min((is_panorama ? 2.0 : float(frame.size_px.y) / frame.focal_px) / size.y, WIDEST_RAY_RAD);
    vec2 span_m = layer_span_m(direction);
    CloudRay ray = CloudRay(vec4(0.0, 0.0, 0.0, 1.0), vec2(FARTHEST_CLOUD_M.y));
    if (span_m.y > span_m.x && (is_panorama || !reproject(direction, size, ray))) ray = march_clouds(direction, span_m, texel_rad);

    vec4 color = nearest_half(min(ray.color, BRIGHTEST_CLOUD));
    if (is_panorama) {
        imageStore(panorama, texel, color);
    } else {
        imageStore(picture, texel, color);
        imageStore(distances_km, texel, vec4(1e-3 * ray.distance_m, 0.0, 0.0));
    }
}
