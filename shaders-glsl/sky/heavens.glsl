// What lies beyond the air: the sun, the moon and the stars.
#ifndef SKY_HEAVENS
#define SKY_HEAVENS

#include "lib/hash.glsl"
#include "lib/noise_texture.glsl"
#include "sky/sky.glsl"
#include "sky/sunlight.glsl"

// Of the sun and of the moon, in radians. The real ones' is 0.0047.
const float DISC_RADIUS = 0.0065;

vec3 sun_disc(vec3 direction) {
    const vec2 LIMB = vec2(0.8, 1.15);  // the disc fades out between these radii
    // Far dimmer than the real disc, which a half float could not hold; the bloom still sees it.
    const float BRIGHTNESS = 90.0;
    return light.sun * (BRIGHTNESS * fade_out(LIMB.x * DISC_RADIUS, LIMB.y * DISC_RADIUS, distance(direction, frame.sun)));
}

// Radiance, and the share of the pixel that the moon covers.
vec4 moon_disc(vec3 direction) {
    // Exposed radiance. A camera would burn the disc out; this leaves its seas to be seen.
    const vec3 HIGHLANDS = vec3(2.3, 2.45, 2.7);
    const float SEAS = 0.3;
    const float EARTHSHINE = 0.004;
    const float TERMINATOR = 0.15;  // the light fades in up to this cosine
    vec3 offset = (direction - frame.sun) / DISC_RADIUS;
    float pixel = 1.0 / (frame.focal_px * DISC_RADIUS);
    float covered = saturate(0.5 + (1.0 - length(offset)) / pixel);
    if (covered == 0.0) return vec4(0.0);

    // The lit limb faces the sun, and the phase says how far round the light has come.
    vec3 sunward = direction_of(sky_frame.sun - frame.sun * dot(sky_frame.sun, frame.sun));
    float facing = 2.0 * sky_frame.moon_phase - 1.0;
    float cosine = dot(offset, sunward) * sqrt(1.0 - facing * facing) + sqrt(saturate(1.0 - dot(offset, offset))) * facing;
    vec3 across = level_vector(perpendicular(key_bearing()));
    const float MAP_SCALE = 0.11;  // of the noise texture, for each radius
    vec4 noise = filtered_noise(MAP_SCALE * vec2(dot(offset, across), dot(offset, cross(across, frame.sun))), MAP_SCALE * pixel);
    float albedo = mix(SEAS, 1.0, smoothstep(0.38, 0.56, noise.r)) * (0.6 + 0.8 * noise.g);
    return vec4(HIGHLANDS * (albedo * max(ramp(0.0, TERMINATOR, cosine), EARTHSHINE) * sky_frame.nightfall * sky_frame.exposure), 1.0) * covered;
}

// At most one star in each cell of a cube round the eye. Each is spread over about a pixel, so that it keeps
// its brightness as it moves across them.
vec3 stars(vec3 direction) {
    const float CELLS = 32.0;     // from the middle of a face to its edge
    const float FILLED = 0.35;    // the share of cells with a star: 8,600, about what the eye can see
    const float SPREAD_PX = 0.6;  // a standard deviation
    const float MARGIN = 0.15;    // of a cell, so that no star is cut by its border
    // The radiance of the faintest, where it is spread by this angle. The brighter ones follow the
    // sky's own count: about three times fewer for each magnitude.
    const float FAINTEST = 5e-4;
    const float SPREAD_RAD = 6.4e-4;
    const float COUNT_EXPONENT = -0.8;
    const float MAX_GAIN = 4.0;  // a long lens gathers no more light than this
    const vec3 COOL = vec3(0.75, 0.9, 1.3), WARM = vec3(1.25, 0.95, 0.65);
    vec3 size = abs(direction);
    int axis = size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    vec3 turned = axis == 0 ? direction.yzx : axis == 1 ? direction.zxy : direction;
    vec2 cell = floor(turned.xy / abs(turned.z) * CELLS);
    uint hash = hash_cell(ivec2(cell), uint(2 * axis) + uint(turned.z > 0.0));
    vec4 draws = unit4(hash);
    if (draws.w > FILLED) return vec3(0.0);
    vec3 star = normalize(vec3((cell + mix(vec2(MARGIN), vec2(1.0 - MARGIN), draws.xy)) / CELLS, sign(turned.z)));
    float spread_rad = SPREAD_PX / frame.focal_px;
    float brightness = FAINTEST * pow(unit2(hash_mix(hash)).x + 1e-3, COUNT_EXPONENT) * min(square(SPREAD_RAD / spread_rad), MAX_GAIN);
    return mix(COOL, WARM, draws.z) * (brightness * light.exposure * exp(-0.5 * square(distance(turned, star) / spread_rad)));
}

vec3 heavens(vec3 direction) {
    if (sky_frame.nightfall == 0.0) return sun_disc(direction);
    vec4 moon = moon_disc(direction);
    return (moon.rgb + stars(direction) * ((1.0 - moon.a) * sky_frame.nightfall))
         * sun_transmittance(eye_altitude_km(), direction.y) * overcast_transmittance();
}

#endif
