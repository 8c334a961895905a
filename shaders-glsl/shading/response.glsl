// How a hit answers to sun and sky, whatever shades it.
#ifndef SHADING_RESPONSE
#define SHADING_RESPONSE

#include "shading/hit.glsl"
#include "shading/organ_brdf.glsl"

// Radiance for each unit of the sun's irradiance, and under the open sky.
struct Response {
    vec3 sun;
    vec3 sky;
    float own_flower;  // the share of its view that the rest of its flower takes
};

Response response_of(Hit hit) {
    Surface surface = hit.surface;
    vec3 sun = hit.is_plant ? organ_response(surface, hit.organ, hit.to_eye)
             : hit.is_head ? head_response(surface, hit.to_eye) : sun_response(surface, hit.to_eye);
    sun += dew_response(surface, hit.to_eye);
    // A leaf's folds turn some of it towards the sky, wherever it faces.
    const float PLANT_SHEEN = 2.85;
    vec3 sky = sky_response(surface, hit.to_eye, hit.is_plant ? PLANT_SHEEN : 1.0);
    if (hit.is_plant && hit.organ.whole < 1.0) sky = mix(mean_sky_response(surface, hit.to_eye), sky, hit.organ.whole);
    const float OWN_FLOWER = 0.11;
    return Response(sun, sky, hit.is_plant && hit.is_head && hit.organ.form == FORM_LEAF ? OWN_FLOWER : 0.0);
}

#endif
