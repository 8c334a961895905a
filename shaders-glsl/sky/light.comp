#version 460
// Sums the sky into ambient light, and sets the exposure as an incident light meter would. The
// meter ignores the picture, so exposure never pumps as the view turns.

#include "sky/sunlight.glsl"

layout(local_size_x = 1) in;
layout(binding = BIND_SKY_VIEW) uniform sampler2D sky_view;
layout(binding = BIND_LIGHT) writeonly buffer LightBlock { Light light; };

// The exposed value of the metered light.
const float EXPOSURE_KEY = 5.4;
// The eye adapts to this power of the light, so dusk stays darker than noon.
const float ADAPTATION = 0.82;
// It opens this much further at night, so that the grass stays above the tone curve's toe.
const float NIGHT_GAIN = 1.45;
// Clouds turn this share of the sun that they catch into grey skylight.
const float CLOUD_GLOW = 0.12;
// They are lit from the side too, so a sun on the horizon counts as if it had this sine of elevation.
const float CLOUD_SIDE_LIGHT = 0.3;
// The meter's weights: for the sun on the horizon, for each unit of its elevation's sine, and for
// the sky. Upright leaves catch a low sun that level ground does not. More of any darkens the picture.
const float METER_LOW_SUN = 0.32;
const float METER_SUN_RISE = 0.5;
const float METER_SKY = 1.5;
// Dusk is exposed for its sky, whose weight rises to this between these sines of the sun's elevation.
const float METER_DUSK_SKY = 3.2;
const vec2 DUSK_RISE = vec2(-0.02, 0.1);
// As cumulus closes over the sky, the meter discounts the sun by up to this share.
const float METER_SHADE = 0.85;
// At sunset the clouds get far more sun than the ground. This weight on the excess keeps their colour.
const float METER_CLOUDS = 0.6;
// The sun is a black body at 5,780 K, which is warmer than the white of sRGB. The sky has its own factors.
const vec3 SOLAR_TINT = vec3(1.11, 0.975, 0.91);

void main() {
    const int RAYS = 128;
    float altitude_km = eye_altitude_km();
    vec3 direct = key_irradiance() * overcast_transmittance();
    vec3 sun = direct * sun_transmittance(altitude_km, frame.sun.y);
    vec3 cloud_sun = direct * sun_transmittance(altitude_km + 1e-3 * sky_frame.cloud_height_m, frame.sun.y);
    vec3 cloud_glow = CLOUD_WHITE * cloud_sun * (CLOUD_GLOW * sky_frame.cloud_cover * (CLOUD_SIDE_LIGHT + saturate(frame.sun.y)));

    // First-order spherical harmonics, convolved with the cosine lobe (Ramamoorthi and Hanrahan, "An
    // Efficient Representation for Irradiance Environment Maps", 2001).
    mat3x4 ambient = mat3x4(0.0);
    for (int index = 0; index < RAYS; index++) {
        float rise = (float(index) + 0.5) / float(RAYS);
        vec3 ray = level_vector(unit_at(GOLDEN_ANGLE * float(index))) * sqrt(1.0 - rise * rise) + UP * rise;
        vec3 radiance = textureLod(sky_view, sky_view_uv(ray), 0.0).rgb + cloud_glow;
        ambient += outerProduct(vec4(ray, 0.5), radiance) / float(RAYS);
    }
    vec3 sky_irradiance = PI * (vec4(UP, 1.0) * ambient);
    vec3 land = LAND_ALBEDO / PI * (sun * saturate(frame.sun.y) + sky_irradiance);
    ambient += outerProduct(vec4(0.0, -0.5, 0.0, 0.5), land);

    float sunlit = 1.0 - METER_SHADE * square(square(sky_frame.cloud_cover));
    float sky_weight = mix(METER_DUSK_SKY, METER_SKY, smoothstep(DUSK_RISE.x, DUSK_RISE.y, sky_frame.sun.y));
    float metered = luminance(sun * sunlit * (METER_LOW_SUN + METER_SUN_RISE * saturate(frame.sun.y)) + sky_weight * sky_irradiance);
    metered += METER_CLOUDS * sqrt(sky_frame.cloud_cover) * luminance(cloud_sun - sun) * square(1.0 - saturate(frame.sun.y));
    float exposure = sky_frame.exposure * EXPOSURE_KEY / SUN_IRRADIANCE * pow(SUN_IRRADIANCE / metered, ADAPTATION);
    exposure *= mix(1.0, NIGHT_GAIN, sky_frame.nightfall);
    light = light_of(ambient * exposure, sun * SOLAR_TINT * exposure, exposure);
}
