// The weather, and the light that comes of it.
#ifndef SKY_SHARED
#define SKY_SHARED

// The field of cumulus repeats after this distance. It is a volume of so many cubes across and up.
const float CLOUD_PERIOD_M = 32768.0;
const uint CLOUD_FIELD_SIDE = 256u;
const uint CLOUD_FIELD_LEVELS = 16u;
// Cirrus and the overcast repeat after this one.
const float SHEET_PERIOD_M = 131072.0;
// The side of the volume of billows, in texels.
const uint CLOUD_NOISE_SIDE = 64u;
// Each texel of the clouds' picture is marched at least once in this many frames.
const uint CLOUD_REFRESH_FRAMES = 16u;
// The overcast lies this far above the eye.
const float OVERCAST_HEIGHT_KM = 3.0;

// The sky's summary. Like every radiance after it, these are already multiplied by the exposure.
struct Light {
    vec4 ambient[3];  // for red, green and blue: irradiance / pi is dot(ambient, vec4(normal, 1))
    vec3 sun;         // irradiance at the ground, which at night is the moon's
    float exposure;
    vec3 from_above;  // `ambient` on level ground, and on its underside
    vec3 from_below;
};

Light light_of(mat3x4 ambient, vec3 sun, float exposure) {
    return Light(vec4[](ambient[0], ambient[1], ambient[2]), sun, exposure, max(vec4(0.0, 1.0, 0.0, 1.0) * ambient, 0.0), max(vec4(0.0, -1.0, 0.0, 1.0) * ambient, 0.0));
}

// Where the clouds are. Cloud space moves with them, and its height is 0 at their bases.
struct CloudLayer {
    vec3 origin_m;        // of local space, in cloud space
    float top_m;          // of the highest heap
    vec2 sheet_origin_m;  // the same origin, wrapped to the period of the sheets
    uint steps;           // the most that a ray may take
};

struct SkyFrame {
    CloudLayer layer;
    vec3 engine_sun_irradiance;  // these two are for `sky/relight.comp`
    float haze;
    vec3 engine_sky_irradiance;
    float exposure;
    vec3 sun;         // towards the sun itself, even at night
    float nightfall;  // how far the moon has come out; above 0, `frame.sun` points to it
    float moon_phase;
    float cloud_cover;
    float cloud_height_m;
    float cirrus;
    float overcast;
    uint is_drawn;  // 0 where an engine draws its own sky and haze
};

// What `sky/cloud_picture.comp` is to do in this frame.
struct CloudRefresh {
    vec3 travel_m;  // of the eye through cloud space, since the last frame
    uint turn;      // counts the frames
    uint is_whole;  // whether to keep nothing of the last frame
};

layout(binding = BIND_SKY_FRAME) uniform SkyFrameBlock { SkyFrame sky_frame; };

#endif
