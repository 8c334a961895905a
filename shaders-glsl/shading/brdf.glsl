// How a surface, thin or not, answers to light. `docs/lighting.md` has the equations.
#ifndef SHADING_BRDF
#define SHADING_BRDF

#include "lib/surface.glsl"
#include "sky/sky.glsl"

// Plant wax, stone and water all reflect about this much head-on.
const float REFLECTANCE = 0.045;

// Schlick's approximation ("An Inexpensive BRDF Model for Physically-based Rendering", 1994). `most` is
// f90, the reflectance at a grazing angle.
float fresnel(float cosine, float most) { return REFLECTANCE + (most - REFLECTANCE) * pow(1.0 - saturate(cosine), 5.0); }

// The microfacet BRDF, times the cosine of the light. The distribution is GGX (Walter et al., "Microfacet
// Models for Refraction through Rough Surfaces", 2007). The visibility is Hammon's approximation of the
// height-correlated Smith term ("PBR Diffuse Lighting for GGX+Smith Microsurfaces", GDC 2017).
float specular(vec3 normal, vec3 to_eye, vec3 to_light, float gloss, float max_fresnel) {
    // These bound the highlight: the distribution's peak at full gloss, and the visibility edge-on.
    const float LEAST_ALPHA = 0.01, LEAST_NV = 0.05;
    float alpha = max(square(1.0 - gloss), LEAST_ALPHA);
    vec3 halfway = direction_of(to_eye + to_light);
    float nl = saturate(dot(normal, to_light));
    float nv = max(dot(normal, to_eye), LEAST_NV);
    float distribution = square(alpha / (square(saturate(dot(normal, halfway))) * (alpha * alpha - 1.0) + 1.0)) / PI;
    float visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    return distribution * visibility * fresnel(dot(to_eye, halfway), max_fresnel) * nl;
}

// Either face of a leaf reflects what falls on it and passes on what falls on the other, so a blade never
// goes black as it turns. Some light goes through with little change of direction, and makes it glow
// towards the sun.
vec3 thin_diffuse(Surface surface, vec3 to_eye) {
    float facing = dot(surface.normal, frame.sun);
    const float DIFFUSE_GAIN = 0.7, GLOW_GAIN = 2.2;
    const float GLOW_POWER = 6.0;  // halves the glow 27 degrees from the sun
    float forward = DIFFUSE_GAIN + GLOW_GAIN * pow(saturate(-dot(to_eye, frame.sun)), GLOW_POWER);
    return (surface.albedo * saturate(facing) + surface.transmittance * (saturate(-facing) * forward)) / PI;
}

// Radiance for each unit of the sun's irradiance.
vec3 sun_response(Surface surface, vec3 to_eye) {
    // A leaf's ridges keep it from ever becoming a full mirror at a glancing angle.
    const float MAX_FRESNEL = 0.55;
    return thin_diffuse(surface, to_eye) + specular(surface.normal, to_eye, frame.sun, surface.gloss, MAX_FRESNEL);
}

// Drops of dew bend most of the sun only a little, and so glint towards it. Each also focuses the sun on
// the leaf behind, and sends that spot back the way that it came: the heiligenschein.
float dew_response(Surface surface, vec3 to_eye) {
    // The shares of the light in these two lobes, and their Henyey-Greenstein asymmetries.
    const vec2 SHARES = vec2(0.8, 0.04), ASYMMETRIES = vec2(0.55, -0.8);
    if (surface.dew == 0.0) return 0.0;
    vec2 squares = ASYMMETRIES * ASYMMETRIES;
    vec2 lobes = (1.0 - squares) * pow(1.0 + squares + 2.0 * ASYMMETRIES * dot(to_eye, frame.sun), vec2(-1.5));
    return surface.dew * dot(SHARES, lobes) / (4.0 * PI);
}

// The share of the sky that a drop passes on to the eye.
const float DEW_SKY = 0.3;

// Radiance under the open sky.
vec3 sky_response(Surface surface, vec3 to_eye, float sheen_gain) {
    const float MAX_FRESNEL = 0.6;  // short of a mirror, as for the sun
    // The sheen fades in over these rises of the mirrored ray, since a lower one meets the ground.
    const vec2 HORIZON_RISE = vec2(-0.2, 0.4);
    vec3 mirrored = reflect(-to_eye, surface.normal);
    float sheen = sheen_gain * fresnel(dot(surface.normal, to_eye), MAX_FRESNEL) * sqrt(surface.gloss)
                * smoothstep(HORIZON_RISE.x, HORIZON_RISE.y, mirrored.y);
    return surface.albedo * ambient_light(surface.normal) + surface.transmittance * ambient_light(-surface.normal)
         + sheen * ambient_light(mirrored) + DEW_SKY * min(surface.dew, 1.0) * light.from_above;
}

// A head is a cloud of small parts, so light wraps round it and glows through it.
vec3 head_response(Surface head, vec3 to_eye) {
    // Wrap lighting: the share that is lit side-on to the sun, and its change with the cosine.
    const float SIDE_LIGHT = 0.4, WRAP_SLOPE = 0.55;
    // As a leaf's, but the glow is broader: it halves 33 degrees from the sun.
    const float DIFFUSE_GAIN = 0.15, GLOW_GAIN = 1.5, GLOW_POWER = 4.0;
    float wrapped = saturate(SIDE_LIGHT + WRAP_SLOPE * dot(head.normal, frame.sun));
    return (head.albedo * wrapped
            + head.transmittance * (DIFFUSE_GAIN + GLOW_GAIN * pow(saturate(-dot(to_eye, frame.sun)), GLOW_POWER)))
         * (head.occlusion / PI);
}

// With the sun behind the eye, the leaves that can be seen are the ones that are lit. This scales
// the sun's optical depth.
float hot_spot(vec3 to_eye) {
    const float LEAST_DEPTH_SHARE = 0.3;
    const float NARROWNESS = 1.1;  // ends the hot spot 54 degrees from its centre
    return mix(LEAST_DEPTH_SHARE, 1.0, saturate(distance(to_eye, frame.sun) * NARROWNESS));
}

#endif
