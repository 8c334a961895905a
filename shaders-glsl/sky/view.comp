#version 460
// Tabulates the sky's radiance as seen from the eye's altitude: the air and the overcast, lit by the
// sun and the moon.

#include "sky/sunlight.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(binding = BIND_MULTIPLE_SCATTERING) uniform sampler2D multiple_scattering_table;
layout(binding = BIND_SKY_VIEW, rgba16f) writeonly uniform image2D table;

// Starlight and airglow, so that night is dark blue rather than nothing.
const vec3 NIGHT_SKY = vec3(1.0e-4, 1.4e-4, 2.4e-4);
// A moonlit sky is as blue as the day's, but the eye sees it darker and greyer.
const vec3 MOONLIT_SKY = vec3(0.62, 0.52, 0.38);

// What the air scatters along a ray from a light with the sun's irradiance.
vec3 scattered(vec3 ray, vec3 to_light) {
    const int STEPS = 24;
    float cosine = dot(ray, to_light);
    // Haze has two lobes: a broad glow, and a narrow aureole round the sun.
    const float GLOW_ANISOTROPY = 0.42;
    const float AUREOLE_ANISOTROPY = 0.9;
    const float AUREOLE_SHARE = 0.16;
    float rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    float mie_phase = mix(henyey_greenstein(cosine, GLOW_ANISOTROPY), henyey_greenstein(cosine, AUREOLE_ANISOTROPY), AUREOLE_SHARE);
    // Even a clear day has coarse dust, whose light stays so near the sun's that it dims it little.
    const float DUST_ANISOTROPY = 0.76;
    const float DUST_SHARE = 0.9;  // of a clear day's haze
    mie_phase += DUST_SHARE / max(square(sky_frame.haze), 1.0) * henyey_greenstein(cosine, DUST_ANISOTROPY);

    float altitude_km = eye_altitude_km();
    float length_km = distance_to_space_km(altitude_km, ray.y);
    // Under a sky full of cumulus the air gets this share of its light, up to so far above their bases.
    const vec3 SHADED_AIR = vec3(0.15, 0.22, 0.38);
    const float SHADE_TOP_KM = 1.5;
    float base_km = 1e-3 * (float(frame.origin.y) - sky_frame.layer.origin_m.y);
    const float HORIZON_RISE = 0.12;  // the sky takes the horizon's colour below about this
    vec3 blue = mix(SKY_BLUE, HORIZON_BLUE, exp(-ray.y / HORIZON_RISE));
    vec3 radiance = vec3(0.0);
    vec3 transmittance = vec3(1.0);
    for (int next = 0; next < STEPS; next++) {
        AirStep at = air_step(altitude_km, ray, to_light, length_km, next, STEPS, transmittance);
        vec3 direct = SUN_IRRADIANCE * sun_transmittance(at.altitude_km, at.sun_rise);
        vec3 indirect = textureLod(multiple_scattering_table, sun_table_uv(at.altitude_km, at.sun_rise), 0.0).rgb;
        vec3 shade = mix(vec3(1.0), SHADED_AIR, square(sky_frame.cloud_cover) * fade_out(base_km, base_km + SHADE_TOP_KM, at.altitude_km));
        radiance += shade * at.weight * (blue * at.air.rayleigh * (direct * rayleigh_phase + indirect)
                               + HAZE_WHITE * at.air.mie * (direct * mie_phase + indirect));
    }
    return radiance;
}

// What comes down through the overcast from such a light. A thick sheet has the gradient of the CIE
// standard overcast sky, three times as bright overhead as at the horizon (Moon and Spencer, 1942).
// A thin one is brightest round the light.
vec3 overcast_sky(vec3 ray, vec3 to_light) {
    const vec2 DIFFUSE_TRANSMITTANCE = vec2(0.75, 0.3);  // of a thin sheet and of a thick one
    const float ANISOTROPY = 0.6;
    const float MAX_AUREOLE = 0.6;  // its share of a thin sheet's light
    // Irradiance over zenith radiance, for that gradient.
    const float CIE_IRRADIANCE = 7.0 * PI / 9.0;
    // The clear sky lights the sheet too. Its irradiance is about this many times its radiance at 45 degrees.
    const float SKY_IRRADIANCE = 1.5 * PI;
    // Water absorbs a little red on the long way through, so a thick sheet tends to this grey.
    const vec3 GREY = vec3(0.91, 1.015, 1.11);
    const float GREYNESS = 0.85;
    const vec2 HALF_WAY_UP = vec2(0.7071);
    vec3 direct = CLOUD_WHITE * SUN_IRRADIANCE * sun_transmittance(eye_altitude_km() + OVERCAST_HEIGHT_KM, to_light.y) * saturate(to_light.y);
    vec3 aside = level_vector(perpendicular(direction_of(to_light.xz))) * HALF_WAY_UP.x + UP * HALF_WAY_UP.y;
    vec3 skylight = SKY_IRRADIANCE * scattered(normalize(aside), to_light);
    float gradient = (1.0 + 2.0 * ray.y) / (3.0 * CIE_IRRADIANCE);
    float aureole = MAX_AUREOLE * (1.0 - sky_frame.overcast);
    vec3 radiance = within(DIFFUSE_TRANSMITTANCE, sky_frame.overcast)
                  * (skylight * gradient + direct * mix(gradient, henyey_greenstein(dot(ray, to_light), ANISOTROPY), aureole));
    return mix(radiance, luminance(radiance) * GREY, GREYNESS * sky_frame.overcast);
}

vec3 sky_of(vec3 ray, vec3 to_light) {
    vec3 radiance = scattered(ray, to_light);
    return sky_frame.overcast > 0.0 ? mix(overcast_sky(ray, to_light), radiance, overcast_transmittance()) : radiance;
}

void main() {
    vec3 ray = sky_view_direction((vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(table)));
    vec3 radiance = NIGHT_SKY;
    for (int index = 0; index < (sky_frame.nightfall > 0.0 ? 2 : 1); index++) {
        radiance += sky_of(ray, index == 0 ? sky_frame.sun : frame.sun) * (index == 0 ? vec3(1.0) : MOONLIT_SKY * moon_share());
    }
    imageStore(table, ivec2(gl_GlobalInvocationID.xy), vec4(radiance, 1.0));
}
