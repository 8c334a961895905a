// The outlines of seed heads and flowers, cut from the few triangles that a stalk can spare.
// `uv` runs from -1 to 1 across a head and from 0 to 1 along it. Sizes here are in those
// units, and the shapes are matched by eye.
#ifndef GRASS_HEAD
#define GRASS_HEAD

#include "grass/species.glsl"

struct HeadPoint {
    float inside;  // positive on the head
    float core;    // 1 where it has the core's colour
    float shade;   // creases between grains, hairs and petals
    vec2 bulge;    // tilt of the normal, across and along
};

// Two staggered ranks of grains, with bristles that sweep up and out.
HeadPoint ear_point(vec2 uv, float hash) {
    // The body is rounded off at its foot and its top, and ends early to leave room for the bristles.
    const float HALF_WIDTH = 0.5, FOOT_ROUNDING = 0.1, TOP_ROUNDING = 0.25, TOP = 0.78;
    // Grains to a unit of length, and how steeply they slant up from the middle.
    const float GRAINS = 10.0, GRAIN_SLANT = 1.6;
    const float NOTCH = 0.28;  // between grains, as a share of the body's width
    // Bristles fan out from a point below the foot: so many to a unit of slope, and as wide as this share of their spacing.
    const float FAN_DEPTH = 0.25, BRISTLES = 3.2, BRISTLE_WIDTH = 0.22, BRISTLE_START = 0.15;
    const float FAN_SCRAMBLE = 7.0;  // parts the bristles' phase from the grains'
    // Creases are dark, and grains and bristles catch the light.
    const float CREASE_SHADE = 0.65, GRAIN_GAIN = 0.4, BRISTLE_SHADE = 1.1;
    const float GRAIN_BULGE = 0.6;  // the normal's tilt at either end of a grain

    float across = abs(uv.x);
    float body = HALF_WIDTH * sqrt(saturate(uv.y / FOOT_ROUNDING)) * sqrt(saturate((TOP - uv.y) / TOP_ROUNDING));
    float grain = fract(GRAINS * uv.y - GRAIN_SLANT * across + (uv.x < 0.0 ? 0.5 : 0.0) + hash);
    float plump = 4.0 * grain * (1.0 - grain);
    float on_body = body * (1.0 - NOTCH + NOTCH * plump) - across;
    float bristle = abs(fract(BRISTLES * uv.x / (uv.y + FAN_DEPTH) + FAN_SCRAMBLE * hash) - 0.5);
    float on_bristle = min(0.5 * BRISTLE_WIDTH - bristle, uv.y - BRISTLE_START);
    if (on_body < 0.0) return HeadPoint(on_bristle, 0.0, BRISTLE_SHADE, vec2(0.0));
    return HeadPoint(1.0, 1.0 - plump, CREASE_SHADE + GRAIN_GAIN * plump,
                     vec2(uv.x / (body + 0.01), 2.0 * GRAIN_BULGE * grain - GRAIN_BULGE));
}

// Silky branches that leave the stem at a sharp angle, each of its own length.
HeadPoint plume_point(vec2 uv, float hash) {
    // A branch is a parabola that has risen by SWEEP at the edge. The offset blunts its cusp at the stem.
    const float SWEEP = 0.34, CUSP_OFFSET = 0.02;
    // Features of noise to a unit: locks and hairs along the stem, and changes along a hair.
    const float LOCKS = 16.0, HAIRS = 110.0, ALONG_HAIR = 2.5;
    const int NOISE_PERIOD = 256;  // more than HAIRS, so nothing repeats
    // The outline swells over its foot and tapers over its top, to a blunt tip.
    const float FOOT_ROUNDING = 0.25, TAPER_LENGTH = 0.62, TIP_REACH = 0.05, STEM_HALF_WIDTH = 0.04;
    // The mean of a branch's length and of its shade, and how much locks and hairs vary each.
    const float LENGTH = 0.66, LOCK_LENGTH = 0.36, HAIR_LENGTH = 0.5;
    const float SHADE = 0.92, LOCK_SHADE = 0.1, HAIR_SHADE = 0.16;
    // The core's colour fades out from the stem, raggedly.
    const float CORE_HALF_WIDTH = 0.5, LOCK_CORE = 0.2;
    // The normal's tilt: across, to round the plume, and along, lock by lock.
    const float SIDE_BULGE = 0.8, LOCK_BULGE = 0.4;

    float across = abs(uv.x);
    float flow = uv.y - SWEEP * sqrt(across + CUSP_OFFSET);
    uint seed = uint(hash * 64.0) + (uv.x < 0.0 ? 64u : 0u);  // the hash's six bits, and one for the side
    float lock = gradient_noise(vec2(LOCKS * flow, 0.5), NOISE_PERIOD, seed);
    float hair = gradient_noise(vec2(HAIRS * flow, ALONG_HAIR * across), NOISE_PERIOD, seed);
    float reach = sqrt(saturate(uv.y / FOOT_ROUNDING)) * saturate((1.0 - uv.y) / TAPER_LENGTH + TIP_REACH);
    float inside = reach * (LENGTH + LOCK_LENGTH * lock + HAIR_LENGTH * hair) + STEM_HALF_WIDTH - across;
    return HeadPoint(inside, fade_out(0.0, CORE_HALF_WIDTH, across + LOCK_CORE * lock),
                     SHADE + HAIR_SHADE * hair + LOCK_SHADE * lock, vec2(SIDE_BULGE * uv.x, LOCK_BULGE * lock));
}

// Rounded petals, cupped round a centre.
HeadPoint flower_point(vec2 uv, float hash) {
    const float PETALS = 5.0;
    // The radius where petals meet, and how much farther their tips reach.
    const float NOTCH_RADIUS = 0.56, PETAL_REACH = 0.37;
    const float STEM_HALF_WIDTH = 0.05;
    const vec2 CORE_RADIUS = vec2(0.17, 0.24);  // the core's colour fades out between these
    // The flower is darkest deep in its cup, and brightens towards the middle of each petal and the rim.
    const float CUP_SHADE = 0.55, PETAL_GAIN = 0.25, RIM_GAIN = 0.3;
    // Fine creases round the flower. No multiple of PETALS, so no two petals are alike.
    const float CREASES = 23.0, CREASE_CONTRAST = 0.05;
    const float CUPPING = 0.6;  // the normal's inward tilt at a radius of 1

    vec2 from_center = vec2(uv.x, 2.0 * uv.y - 1.0);
    float radius = length(from_center);
    float angle = atan(from_center.y, from_center.x + 1e-6);
    float petal = abs(cos(0.5 * PETALS * angle + TAU * hash));
    float on_stem = min(STEM_HALF_WIDTH - abs(uv.x), -from_center.y);
    float inside = max(NOTCH_RADIUS + PETAL_REACH * sqrt(petal) - radius, on_stem);
    float folds = CREASE_CONTRAST * sin(CREASES * angle) + PETAL_GAIN * petal + RIM_GAIN * radius;
    return HeadPoint(inside, fade_out(CORE_RADIUS.x, CORE_RADIUS.y, radius), CUP_SHADE + folds, -CUPPING * from_center);
}

HeadPoint head_point(uint head_kind, vec2 uv, float hash) {
    if (head_kind == HEAD_EAR) return ear_point(uv, hash);
    return head_kind == HEAD_PLUME ? plume_point(uv, hash) : flower_point(uv, hash);
}

// The cut heals as a stalk morphs to 7 vertices, whose diamond has about the outline's area.
bool is_head_cut_out(uint head_kind, vec2 uv, float hash, float morph) {
    return head_kind != HEAD_NONE && uv.y > 0.0 && head_point(head_kind, uv, hash).inside < -square(morph);
}

// Light passes through petals, plumes and bristles without the green tint of a leaf.
const float HEAD_TRANSLUCENCY = 0.5;

// Heads are drawn facing the eye, but are round or cupped and open to the sky.
vec3 head_normal(vec3 to_eye, vec3 bulge) {
    // Together just over 1, so that they do not cancel `to_eye` when a head is seen from straight below.
    const float SKYWARD = 0.8, EXTRA_LIFT = 0.21;
    return normalize(to_eye + SKYWARD * UP + bulge + EXTRA_LIFT * UP);
}

// Heads shade each other. `sunk` runs from 0 for the top of the tallest to 1 for the foot of the shortest.
float head_occlusion(float head_area, float sunk) {
    const float EXTINCTION = 2.6;  // more darkens the lower heads of a dense crop
    return exp(-EXTINCTION * sqrt(head_area) * sunk * sunk);
}

#endif
