// How the organs of plants answer to the sun: ribbed leaves, stems and fibres, and beads.
#ifndef SHADING_ORGAN_BRDF
#define SHADING_ORGAN_BRDF

#include "plants/shared.glsl"
#include "shading/brdf.glsl"

// Wax and hairs reflect this many times what a smooth cuticle would.
const float WAX_GAIN = 0.9;

const float WAX_FRESNEL = 1.0;
// The share of the light that the cuticle lets in to the leaf.
const float UNDER_CUTICLE = 0.93;
const float LEAST_NV = 0.1;

// The roughness along an organ, and across it.
vec2 rib_alphas(Surface surface) {
    const vec2 ROUGHENING = vec2(1.0, 1.0);
    const float LEAST_ALPHA = 0.02;
    return min(max(square(1.0 - surface.gloss), LEAST_ALPHA) * ROUGHENING, 1.0);
}

// As `specular`, with the anisotropic GGX distribution (Burley, "Physically-Based Shading at Disney",
// 2012). Ribs along an organ spread its highlight across it, so whole stretches of leaf shine.
float ribbed_specular(Surface surface, vec3 tangent, vec3 to_eye) {
    vec2 alphas = rib_alphas(surface);
    vec3 halfway = direction_of(to_eye + frame.sun);
    vec3 scaled = vec3(dot(halfway, tangent) / alphas.x, dot(halfway, cross(surface.normal, tangent)) / alphas.y, dot(halfway, surface.normal));
    float distribution = 1.0 / (PI * alphas.x * alphas.y * square(dot(scaled, scaled)) + 1e-6);
    float nl = saturate(dot(surface.normal, frame.sun));
    float nv = max(dot(surface.normal, to_eye), LEAST_NV);
    return WAX_GAIN * distribution * fresnel(dot(to_eye, halfway), WAX_FRESNEL) * nl * 0.5 / mix(2.0 * nl * nv, nl + nv, sqrt(alphas.x * alphas.y));
}

vec3 leaf_response(Surface surface, vec3 tangent, vec3 to_eye) {
    float facing = dot(surface.normal, frame.sun);
    return (surface.albedo * saturate(facing) + surface.transmittance * saturate(-facing)) / PI + ribbed_specular(surface, tangent, to_eye);
}

// The mean of that over leaves that lie along `tangent` and face every way round it. They answer as a
// cylinder does, whose highlight is a cone (Marschner et al., "Light Scattering from Human Hair Fibers", 2003).
vec3 mean_leaf_response(Surface surface, vec3 tangent, vec3 to_eye) {
    vec2 along = vec2(dot(tangent, frame.sun), dot(tangent, to_eye));
    vec2 across = sqrt(max(1.0 - along * along, square(LEAST_NV)));
    float cosine = clamp((dot(frame.sun, to_eye) - along.x * along.y) / (across.x * across.y), -1.0, 1.0);
    float through = 0.25 * (sqrt(1.0 - cosine * cosine) - acos(cosine) * cosine);
    vec3 diffuse = (surface.albedo * (through + 0.25 * PI * cosine) + surface.transmittance * through) * (across.x / PI);

    // Bends and twists within a pixel add to the roughness.
    vec2 alphas = rib_alphas(surface) + 0.06;
    vec3 halfway = direction_of(to_eye + frame.sun);
    float slopes = 0.5 * square(alphas.x) * pow(mix(square(alphas.x), 1.0, square(dot(halfway, tangent))), -1.5);
    float face_on = sqrt(0.5 + 0.5 * cosine);
    return diffuse + WAX_GAIN * slopes * fresnel(dot(to_eye, halfway), WAX_FRESNEL) * face_on / ((face_on + 0.58 * alphas.y) * 8.0 * across.y);
}

// The same mean of `sky_response`.
vec3 mean_sky_response(Surface surface, vec3 to_eye) {
    // The mean normal of the leaves that are seen is this long, and they mirror this share of the sky.
    const float FACING = 0.7, SHEEN = 0.042;
    vec3 front = ambient_light(to_eye * FACING);
    return surface.albedo * front + surface.transmittance * ambient_light(-to_eye * FACING) + (SHEEN + DEW_SKY * surface.dew) * ambient_light(UP);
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
    if (build.form == FORM_LEAF) {
        return mix(mean_leaf_response(surface, build.tangent, to_eye), leaf_response(surface, build.tangent, to_eye), build.whole);
    }

    // A solid is lit a little past its terminator, and passes this share of its light on diffusely.
    const float WRAP = 0.15, THROUGH = 0.5;
    float facing = dot(surface.normal, frame.sun);
    vec3 solid = (surface.albedo * saturate((facing + WRAP) / (1.0 + WRAP)) + surface.transmittance * (THROUGH * saturate(0.3 - facing))) / PI
               + ribbed_specular(surface, build.tangent, to_eye);
    if (build.fineness == 0.0) return solid;
    surface.transmittance *= fibre_glow(build.tangent, to_eye);
    return mix(solid, head_response(surface, to_eye), build.fineness);
}

#endif
