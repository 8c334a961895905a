#version 460
// Puts the engine's light in the place of the metered one. The sky and its haze keep their colours,
// and take the brightness that would give the engine's skylight.

#include "lib/math.glsl"
#include "sky/shared.glsl"

layout(local_size_x = 1) in;
layout(binding = BIND_LIGHT) buffer LightBlock { Light light; };

void main() {
    vec3 sky_irradiance;
    for (int channel = 0; channel < 3; channel++) {
        sky_irradiance[channel] = PI * dot(light.ambient[channel], vec4(UP, 1.0));
        light.ambient[channel] *= sky_frame.engine_sky_irradiance[channel] / sky_irradiance[channel];
    }
    light.exposure *= luminance(sky_frame.engine_sky_irradiance) / luminance(sky_irradiance);
    light.sun = sky_frame.engine_sun_irradiance;
}
