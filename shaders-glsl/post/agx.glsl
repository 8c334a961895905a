// Troy Sobotka's AgX (2022), with its default contrast and no look.
//
// The curve works on each channel, but in primaries that are drawn in towards white. So a colour
// keeps its hue as it brightens, and bleaches to white in the end however pure it was.
#ifndef POST_AGX
#define POST_AGX

// One half of the sigmoid. It leaves 0 with `slope`, and reaches 0.5 at `end`; a greater `power`
// keeps it straight for longer.
vec3 agx_half_curve(vec3 x, float end, float slope, float power) {
    float asymptote = pow(pow(0.5, -power) - pow(slope * end, -power), -1.0 / power);
    vec3 line = slope * clamp(x, 1e-6, end);
    return line * pow(1.0 + pow(line / asymptote, vec3(power)), vec3(-1.0 / power));
}

// From radiance to linear sRGB between 0 and 1.
vec3 agx(vec3 radiance) {
    const mat3 INSET = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079087, 0.079203, 0.879190);
    const float GREY = 0.18;
    const float STOPS_BELOW = 10.0, STOPS_ABOVE = 6.5;
    const float SLOPE = 2.0 / (STOPS_BELOW + STOPS_ABOVE);  // of the encoded value, for each stop
    const float TOE_POWER = 3.0, SHOULDER_POWER = 3.25;
    const float GAMMA = 2.2;  // of the display that the curve encodes for
    vec3 stops = log2(INSET * radiance / GREY + 1e-9);
    vec3 encoded = 0.5 + agx_half_curve(stops, STOPS_ABOVE, SLOPE, SHOULDER_POWER) - agx_half_curve(-stops, STOPS_BELOW, SLOPE, TOE_POWER);
    return pow(clamp(inverse(INSET) * encoded, 1e-6, 1.0), vec3(GAMMA));
}

#endif
