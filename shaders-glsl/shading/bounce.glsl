// Light that leaves have scattered on to each other. It makes the shade in grass rich instead of grey.
#ifndef SHADING_BOUNCE
#define SHADING_BOUNCE

#include "grass/canopy.glsl"
#include "lib/surface.glsl"
#include "sky/sky.glsl"

// The mean radiance of that light as it goes down and up.
struct Bounce {
    vec3 down;
    vec3 up;
};

// The shares of each light that get past the leaves: to one point, or on average.
struct Penetration {
    float sun;
    float sky;
    float blade_bounce;
    vec4 streams;  // exp(-extinctions * A), as in `TwoStream`
};

Penetration mixed(Penetration a, Penetration b, float share) {
    return Penetration(mix(a.sun, b.sun, share), mix(a.sky, b.sky, share), mix(a.blade_bounce, b.blade_bounce, share), mix(a.streams, b.streams, share));
}

Bounce mixed(Bounce a, Bounce b, float share) { return Bounce(mix(a.down, b.down, share), mix(a.up, b.up, share)); }
Bounce scaled(Bounce bounce, float gain) { return Bounce(bounce.down * gain, bounce.up * gain); }

// Irradiance over pi.
vec3 bounce_on(Bounce bounce, vec3 normal) { return mix(bounce.up, bounce.down, 0.5 + 0.5 * normal.y); }

vec3 bounce_response(Surface surface, Bounce bounce) {
    return surface.albedo * bounce_on(bounce, surface.normal) + surface.transmittance * bounce_on(bounce, -surface.normal);
}

// Among blades it is the light that they catch, in their colour, and fades by this extinction.
const float BLADE_BOUNCE_EXTINCTION = 0.75;

// `reaching` is the share that is left of it.
Bounce blade_bounce(Canopy canopy, vec3 sunlight, float sun_rise, float reaching) {
    // The shares of the light that leaves catch: of a level sun, more as it climbs, and of the sky.
    const float LOW_SUN_SHARE = 0.1, HIGH_SUN_GAIN = 0.6, SKY_SHARE = 0.6;
    vec3 incoming = sunlight * ((LOW_SUN_SHARE + HIGH_SUN_GAIN * saturate(sun_rise)) / PI) + SKY_SHARE * light.from_above;
    vec3 radiance = incoming * species[canopy.dominant].color * (reaching * (1.0 - exp(-canopy.leaf_area)));
    return Bounce(radiance, radiance);
}

// Among plants it is the two-stream solution for a deep canopy of leaves that scatter both ways alike
// (Sellers, "Canopy Reflectance, Photosynthesis and Transpiration", 1985). Under a leaf area A, each
// stream is a sum of terms in exp(-extinction * A).
struct TwoStream {
    vec3 scattering;   // reflectance and transmittance together
    vec4 extinctions;  // of diffuse light that is scattered again and again (RGB), and of the sun
};

TwoStream two_stream(Canopy canopy, float sun_rise) {
    // What the cuticle scatters, and the share of the light that gets past it.
    const float CUTICLE = 0.0296, UNDER = 0.95, MAX_SCATTERING = 0.8;
    // The solution has a removable pole where the two extinctions are equal.
    const float POLE_GAP = 0.02;
    vec3 color = canopy.plants.low_color * canopy.tint / (canopy.plants.leaf_area + 1e-6);
    vec3 scattering = min((color + foliage_transmittance(color, species[canopy.dominant].translucency)) * UNDER + CUTICLE, MAX_SCATTERING);
    float of_sun = leaf_extinction(sun_rise);
    vec3 gap = DIFFUSE_EXTINCTION * sqrt(1.0 - scattering) - of_sun;
    return TwoStream(scattering, vec4(of_sun + mix(vec3(POLE_GAP), gap, greaterThan(abs(gap), vec3(POLE_GAP))), of_sun));
}

// `left` is exp(-extinctions * A), or its mean. `open` is the share of the sky that is seen there
// directly, whose light, and that of the land, `sky_response` has already counted.
Bounce plant_bounce(Canopy canopy, TwoStream streams, vec3 sunlight, vec3 skylight, float sun_rise, vec4 left, float open) {
    float of_sun = streams.extinctions.w;
    // What the leaves take from the sun, which falls on their sides even when it is level.
    const float LEVEL_RISE = 0.03;
    // In tufts, a leaf's own neighbours take the rest of what it scatters.
    const float ESCAPING = 0.384;
    vec3 caught = sunlight * (ESCAPING * of_sun * (saturate(sun_rise) + LEVEL_RISE) / PI);
    vec3 driven = 0.5 * caught * streams.scattering / (streams.extinctions.rgb * streams.extinctions.rgb - square(of_sun));
    vec3 driven_down = driven * (DIFFUSE_EXTINCTION + of_sun);
    vec3 driven_up = driven * (DIFFUSE_EXTINCTION - of_sun);
    vec3 sky = light.from_above * skylight;
    vec3 free_down = (sky - driven_down) * left.rgb;
    vec3 reflectance = (DIFFUSE_EXTINCTION - streams.extinctions.rgb) / (DIFFUSE_EXTINCTION + streams.extinctions.rgb);
    return scaled(Bounce(free_down + driven_down * left.w - sky * open,
                         free_down * reflectance + driven_up * left.w - light.from_below * (skylight * open)),
                  1.0 - exp(-canopy.leaf_area));
}

// `sunlight` and `skylight` are what reaches the top of the canopy.
Bounce canopy_bounce(Canopy canopy, TwoStream streams, Penetration reaching, vec3 sunlight, vec3 skylight, float sun_rise) {
    Bounce of_blades = blade_bounce(canopy, sunlight, sun_rise, reaching.blade_bounce);
    if (!HAS_PLANTS) return of_blades;
    Bounce of_plants = plant_bounce(canopy, streams, sunlight, skylight, sun_rise, reaching.streams, reaching.sky);
    return ONLY_PLANTS ? of_plants : mixed(of_blades, of_plants, plant_part(canopy));
}

#endif
