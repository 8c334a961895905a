// The Earth's air, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering
// Technique" (2020). Lengths are kilometres.
#ifndef SKY_ATMOSPHERE
#define SKY_ATMOSPHERE

#include "lib/math.glsl"
#include "shared/frame.glsl"
#include "sky/shared.glsl"

const float PLANET_KM = 6360.0;
const float AIR_KM = 100.0;
// The sun's irradiance above the air. Large, so that twilight stays inside a half float's range.
const float SUN_IRRADIANCE = 1000.0;
// Three wavelengths stand for the whole spectrum, and leave the sky duller and the clouds yellower than
// a camera that is balanced for daylight sees them. These factors are matched to photographs.
const vec3 SKY_BLUE = vec3(0.97, 1.14, 1.28);
const vec3 HORIZON_BLUE = vec3(1.1, 1.17, 1.38);
const vec3 HAZE_WHITE = vec3(0.9, 1.03, 1.08);
const vec3 CLOUD_WHITE = vec3(0.94, 1.0, 1.07);
// Grassland, as seen from the sky.
const vec3 LAND_ALBEDO = vec3(0.09, 0.11, 0.05);

struct Air {
    vec3 rayleigh;
    float mie;
    vec3 extinction;
};

Air air_at(float altitude_km) {
    // The paper's coefficients for each kilometre, where each gas is densest.
    const vec3 RAYLEIGH = vec3(5.802e-3, 13.558e-3, 33.1e-3);
    // Its ozone is for 680 nm, which misses the band that sRGB's red lies in, and turns dusk magenta.
    const vec3 OZONE = vec3(1.7e-3, 1.881e-3, 0.085e-3);
    // An aerosol optical depth of 0.024: a clear summer day.
    const float MIE = 0.02;
    const float MIE_ALBEDO = 0.9;
    // Air and aerosols thin exponentially, by these scale heights. Ozone is a tent-shaped layer.
    const float RAYLEIGH_HEIGHT_KM = 8.0;
    const float MIE_HEIGHT_KM = 1.2;
    const float OZONE_PEAK_KM = 25.0;
    const float OZONE_HALF_WIDTH_KM = 15.0;
    altitude_km = max(altitude_km, 0.0);
    vec3 rayleigh = RAYLEIGH * exp(-altitude_km / RAYLEIGH_HEIGHT_KM);
    float mie = MIE * sky_frame.haze * exp(-altitude_km / MIE_HEIGHT_KM);
    vec3 ozone = OZONE * max(1.0 - abs(altitude_km - OZONE_PEAK_KM) / OZONE_HALF_WIDTH_KM, 0.0);
    return Air(rayleigh, mie * MIE_ALBEDO, rayleigh + mie + ozone);
}

float eye_altitude_km() {
    // Keeps the eye above the planet's surface and well inside its air, wherever the scene puts it.
    const vec2 LIMITS_KM = vec2(0.02, 30.0);
    return clamp(float(frame.origin.y) * 1e-3, LIMITS_KM.x, LIMITS_KM.y);
}

// `rise` is the sine of a ray's elevation.
float distance_to_space_km(float altitude_km, float rise) {
    float radius = PLANET_KM + altitude_km;
    return -radius * rise + sqrt(max(square(radius * rise) + (AIR_KM - altitude_km) * (radius + PLANET_KM + AIR_KM), 0.0));
}

// The sine of the horizon's elevation, which is below zero from any height.
float horizon_rise(float altitude_km) {
    return -sqrt(max(altitude_km, 0.0) * (2.0 * PLANET_KM + altitude_km)) / (PLANET_KM + altitude_km);
}

// Both tables of sunlight are indexed by the sun's rise and by altitude, with most texels spent
// near the horizon and near the ground.
vec2 sun_table_uv(float altitude_km, float rise) {
    return vec2(0.5 + 0.5 * sign(rise) * sqrt(abs(rise)), sqrt(saturate(altitude_km / AIR_KM)));
}
float sun_table_altitude_km(vec2 uv) { return square(uv.y) * AIR_KM; }
float sun_table_rise(vec2 uv) { return (2.0 * uv.x - 1.0) * abs(2.0 * uv.x - 1.0); }

// The bearing of the sun or, at night, of the moon. A light at the zenith has one too.
vec2 key_bearing() { return normalize(frame.sun.xz + vec2(1e-6, 0.0)); }

// The sky changes fastest near that bearing and near the horizon.
vec2 sky_view_uv(vec3 direction) {
    vec2 bearing = direction_of(direction.xz);
    float turn = sqrt(acos(clamp(dot(bearing, key_bearing()), -1.0, 1.0)) / PI);
    return vec2(0.5 + (dot(bearing, perpendicular(key_bearing())) < 0.0 ? -0.5 : 0.5) * turn,
                sqrt(asin(saturate(direction.y)) / (0.5 * PI)));
}

vec3 sky_view_direction(vec2 uv) {
    vec2 elevation = unit_at(0.5 * PI * uv.y * uv.y);
    vec2 turn = unit_at(PI * (2.0 * uv.x - 1.0) * abs(2.0 * uv.x - 1.0));
    return level_vector(key_bearing() * turn.x + perpendicular(key_bearing()) * turn.y) * elevation.x + UP * elevation.y;
}

// The moon's irradiance above the air, as a share of the sun's. It is some ten times the real one, to
// stay in a half float's range, and blue, as moonlight looks to an eye that is used to the dark.
vec3 moon_share() {
    const vec3 FULL = vec3(1.9e-5, 2.8e-5, 4.8e-5);
    // A half moon gives only about a tenth of a full one's light.
    return FULL * (sky_frame.nightfall * sky_frame.moon_phase * square(sky_frame.moon_phase));
}

// The irradiance above the air of the light at `frame.sun`.
vec3 key_irradiance() { return SUN_IRRADIANCE * (sky_frame.nightfall > 0.0 ? moon_share() : vec3(1.0)); }

// The share of that light which passes straight through the overcast.
float overcast_transmittance() { return square(1.0 - sky_frame.overcast) * (1.0 - sky_frame.overcast); }

// The phase function of Henyey and Greenstein, "Diffuse radiation in the Galaxy" (1941). The
// anisotropy `g` is the mean cosine of the scattering angle: 0 is even, and 1 is straight on.
float henyey_greenstein(float cosine, float g) {
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
}

#endif
