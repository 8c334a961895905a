// Water on the grass: the film that rain leaves, and drops of dew.
#ifndef GRASS_WET
#define GRASS_WET

#include "grass/shared.glsl"
#include "lib/hash.glsl"
#include "lib/math.glsl"
#include "lib/surface.glsl"

// A film sends a share of the light that would leave back into the surface, where more is absorbed
// (Lekner and Dorf, "Why Some Things Are Darker When Wet", 1988). So dark colours lose the most.
void apply_film(inout Surface surface) {
    const float TURNED_BACK = 0.47, FILM_GLOSS = 0.8;
    // Soil soaks up the water and stays rough. A leaf, which is what passes light, goes glossy.
    const float SOIL_SHINE = 0.35;
    if (grass_frame.wetness == 0.0) return;
    float turned_back = TURNED_BACK * grass_frame.wetness;
    surface.albedo *= (1.0 - turned_back) / (1.0 - turned_back * surface.albedo);
    surface.gloss = mix(surface.gloss, max(surface.gloss, FILM_GLOSS), grass_frame.wetness * (surface.transmittance.g > 0.0 ? 1.0 : SOIL_SHINE));
}

// The shares of a leaf that the heaviest dew covers: in drops too small to see, and in those that glint.
const float FINE_DEW = 0.012, COARSE_DEW = 0.03;

float mean_dew() { return grass_frame.dew * (FINE_DEW + COARSE_DEW); }

// Sets drops along a leaf that is `width_m` wide. `at_m` is across it from its midrib, and along it.
// A drop's light is spread over a pixel at least, so that far off it is fainter and never flickers.
void apply_dew(inout Surface surface, vec2 at_m, float width_m, vec3 side, vec3 tangent, float footprint_m, uint seed) {
    // There is a place for one drop in each stretch of leaf, and in each lane of a broad one.
    const vec2 PLACE_M = vec2(0.012, 0.03);
    const vec2 RADIUS_M = vec2(0.0005, 0.0019);
    const float GLINT_RADII = 0.3, GLINT_PX = 0.5, DOME = 1.4;
    if (grass_frame.dew == 0.0) return;
    vec2 place_m = vec2(width_m / ceil(width_m / PLACE_M.x), PLACE_M.y);
    vec2 places = (at_m + vec2(0.5 * width_m, 0.0)) / place_m;
    vec4 draws = unit4(hash_cell(ivec2(floor(places)), seed));
    vec2 from_drop_m = (fract(places) - 0.3 - 0.4 * draws.xy) * place_m;
    // Few are large. Its mean is 1.
    float size = 5.0 * square(square(draws.z));
    float radius_m = min(within(RADIUS_M, square(draws.z)), 0.3 * width_m);
    float sigma_m = max(GLINT_RADII * radius_m, GLINT_PX * footprint_m);
    vec2 spread_m = min(vec2(sqrt(TAU) * sigma_m), place_m);
    float glint = exp(-0.5 * dot(from_drop_m, from_drop_m) / square(sigma_m)) * place_m.x * place_m.y / (spread_m.x * spread_m.y);
    bool is_there = draws.w < grass_frame.dew;
    float coarse = mix(is_there ? size * glint : 0.0, grass_frame.dew, ramp(0.15, 0.3, sigma_m / place_m.y));
    surface.dew = FINE_DEW * grass_frame.dew + COARSE_DEW * coarse;

    // One that is large enough to see is a lens on the leaf.
    float inside = is_there ? saturate((radius_m - length(from_drop_m)) / footprint_m) * ramp(1.0, 2.0, radius_m / footprint_m) : 0.0;
    surface.normal = normalize(surface.normal + (side * from_drop_m.x + tangent * from_drop_m.y) * (DOME * inside / radius_m));
    surface.gloss = mix(surface.gloss, 0.9, inside);
}

#endif
