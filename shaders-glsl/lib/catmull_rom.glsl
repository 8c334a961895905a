// Sharp magnification and resampling.
#ifndef LIB_CATMULL_ROM
#define LIB_CATMULL_ROM

// Catmull-Rom in five bilinear taps (Jimenez, "Filmic SMAA", 2016). It can overshoot.
vec4 catmull_rom(sampler2D image, vec2 uv) {
    vec2 size = vec2(textureSize(image, 0));
    vec2 center = floor(uv * size - 0.5) + 0.5;
    vec2 f = uv * size - center;
    vec2 before = f * (-0.5 + f * (1.0 - 0.5 * f));
    vec2 next = f * (0.5 + f * (2.0 - 1.5 * f));
    vec2 after = f * f * (0.5 * f - 0.5);
    vec2 middle = 1.0 - before - after;
    vec2 low = (center - 1.0) / size;
    vec2 mid = (center + next / middle) / size;
    vec2 high = (center + 2.0) / size;
    vec4 arms = vec4(before.x * middle.y, after.x * middle.y, middle.x * before.y, middle.x * after.y);
    vec4 sum = textureLod(image, mid, 0.0) * (middle.x * middle.y)
             + textureLod(image, vec2(low.x, mid.y), 0.0) * arms.x + textureLod(image, vec2(high.x, mid.y), 0.0) * arms.y
             + textureLod(image, vec2(mid.x, low.y), 0.0) * arms.z + textureLod(image, vec2(mid.x, high.y), 0.0) * arms.w;
    return sum / (middle.x * middle.y + dot(arms, vec4(1.0)));
}

#endif
