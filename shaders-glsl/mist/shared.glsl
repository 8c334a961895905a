// Where the mist lies, and how finely it is marched.
#ifndef MIST_SHARED
#define MIST_SHARED

// From local X and Z to the noise texture.
struct MistPattern {
    vec2 offset;
    float repeats_per_m;
    float unused;
};

struct MistFrame {
    MistPattern banks;
    MistPattern broad_banks;
    vec3 albedo;
    float patchiness;
    float valley_per_m;  // extinction
    float level_m;       // local
    float fade_m;
    float ground_per_m;
    float height_m;
    uint steps;
    int texel_px;  // pixels to the side of one of the march's texels
};

layout(binding = BIND_MIST_FRAME) uniform MistFrameBlock { MistFrame mist_frame; };

#endif
