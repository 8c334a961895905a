#version 460
// Puts the engine's light in the place of the metered one. The sky and its haze keep their colours,
// and take the brightness that would give the engine's skylight.

#include "lib/math.glsl"
#include "sky/shared.glsl"

layout(local_size_x = 1) in;
layout(binding = BIND_LIGHT) buffer LightBlock { Light light; };

void main() {
    vec3 sky_irradiance = PI * light.from_above, gain = sky_frame.engine_sky_irradiance / sky_irradiance;
    light = light_of(mat3x4(light.ambient[0] * gain.r, light.ambient[1] * gain.g, light.ambient[2] * gain.b), sky_frame.engine_sun_irradiance,
                     light.exposure * luminance(sky_frame.engine_sky_irradiance) / luminance(sky_irradiance));
}
