// How the organs of plants answer to the sun: leaves, stems and fibres, and beads.
#ifndef SHADING_ORGAN_BRDF
#define SHADING_ORGAN_BRDF

#include "plants/shared.glsl"
#include "shading/brdf.glsl"

// The share of the light that the cuticle lets in to the leaf.
const float UNDER_CUTICLE = 0.93;
// Its highlight, as a share of a smooth one's. A leaf's ribs hide some of it.
const float CUTICLE_SHINE = 0.497;

// Either face reflects what falls on it, and passes on what falls on the other. Both are Lambertian.
vec3 leaf_diffuse(Surface surface) {
    float facing = dot(surface.normal, frame.sun);
    return (surface.albedo * saturate(facing) + surface.transmittance * saturate(-facing)) / PI;
}

float cuticle_specular(Surface surface, vec3 to_eye) { return CUTICLE_SHINE * specular(surface.normal, to_eye, frame.sun, surface.gloss, 1.0); }

// The means of those two, in RGB and W, over leaves that lie along `tangent` and face every way round it. They
// answer as a cylinder does, whose highlight is a cone (Marschner et al., "Light Scattering from Human Hair Fibers", 2003).
vec4 mean_leaf_response(Surface surface, vec3 tangent, vec3 to_eye) {
    // Bends and twists within a pixel add this to the roughness, and this much of it hides a grazing highlight.
    const float BENDS = 0.0673, MASKING = 0.58;
    // The share of it that gets past their neighbours, as the brightest highlights graze the canopy.
    const float MEAN_SHINE = 0.145;
    const float LEAST_SINE = 0.1;
    vec2 along = vec2(dot(tangent, frame.sun), dot(tangent, to_eye));
    vec2 across = sqrt(max(1.0 - along * along, square(LEAST_SINE)));
    float cosine = clamp((dot(frame.sun, to_eye) - along.x * along.y) / (across.x * across.y), -1.0, 1.0);
    float through = 0.25 * (sqrt(1.0 - cosine * cosine) - acos(cosine) * cosine);
    vec3 diffuse = (surface.albedo * (through + 0.25 * PI * cosine) + surface.transmittance * through) * (across.x / PI);

    float alpha = square(1.0 - surface.gloss) + BENDS;
    vec3 halfway = direction_of(to_eye + frame.sun);
    // GGX's distribution of slopes along the leaf, whatever they are across it.
    float slopes = 0.5 * square(alpha) * pow(mix(square(alpha), 1.0, square(dot(halfway, tangent))), -1.5);
    float face_on = sqrt(0.5 + 0.5 * cosine);
    return vec4(diffuse, MEAN_SHINE * slopes * fresnel(dot(to_eye, halfway), 1.0) * face_on / ((face_on + MASKING * alpha) * 8.0 * across.y));
}

vec3 leaf_response(Surface surface, OrganBuild build, vec3 to_eye) {
    vec4 mean = mean_leaf_response(surface, build.tangent, to_eye);
    // One glint would light the whole width of a leaf that stands for many, so it is left out over these shares.
    const vec2 GLINTING = vec2(0.231, 0.382);
    return mix(mean.rgb, leaf_diffuse(surface), build.whole)
         + mix(mean.w, cuticle_specular(surface, to_eye), build.whole * ramp(GLINTING.x, GLINTING.y, build.whole));
}

// The mean of `sky_response` over leaves that face every way.
vec3 mean_sky_response(Surface surface, vec3 to_eye) {
    // The mean normal of the leaves that are seen is this long, and they mirror this share of the sky.
    const float FACING = 0.7, SHEEN = 0.015;
    vec3 front = ambient_light(to_eye * FACING);
    return surface.albedo * front + surface.transmittance * ambient_light(-to_eye * FACING) + (SHEEN + DEW_SKY * surface.dew) * light.from_above;
}

// Light that goes through a fibre leaves on a cone round it (Kajiya and Kay, "Rendering Fur with Three
// Dimensional Textures", 1989), so of many fibres only some glow. The mean over them is about 1.
float fibre_glow(vec3 tangent, vec3 to_eye) {
    const float CONE_WIDTH = 0.2;
    const vec2 OFF_AND_ON = vec2(0.45, 1.9);
    return within(OFF_AND_ON, exp(-square(dot(tangent, to_eye + frame.sun) / CONE_WIDTH)));
}

// Radiance for each unit of the sun's irradiance.
vec3 organ_response(Surface surface, OrganBuild build, vec3 to_eye) {
    if (build.form == FORM_LEAF) return leaf_response(surface, build, to_eye);

    // A solid is lit a little past its terminator.
    const float WRAP = 0.15;
    Surface opaque = surface;
    opaque.transmittance *= THROUGH_SOLID;
    float facing = dot(surface.normal, frame.sun);
    vec3 own = (opaque.albedo * saturate((facing + WRAP) / (1.0 + WRAP)) + opaque.transmittance * saturate(0.3 - facing)) / PI;
    vec4 mean = mean_leaf_response(opaque, build.tangent, to_eye);
    vec3 solid = mix(mean.rgb, own, build.whole) + mix(mean.w, cuticle_specular(surface, to_eye), build.relief);
    if (build.fineness == 0.0) return solid;
    surface.transmittance *= fibre_glow(build.tangent, to_eye);
    return mix(solid, head_response(surface, to_eye), build.fineness);
}

#endif
