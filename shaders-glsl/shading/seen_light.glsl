// The mean light on those leaves of a canopy that the eye sees.
#ifndef SHADING_SEEN_LIGHT
#define SHADING_SEEN_LIGHT

#include "shading/bounce.glsl"
#include "shading/brdf.glsl"
#include "shading/canopy_light.glsl"

// The mean of exp(-extinction * x) over the leaves that the eye sees, where x is the share of the
// canopy above a leaf and `view_depth` the whole canopy's optical depth along the line of sight.
vec4 seen_mean(vec4 extinction, float view_depth) {
    vec4 both = extinction + view_depth;
    return view_depth * (1.0 - exp(-both)) / (both * (1.0 - exp(-view_depth)));
}

float seen_mean(float extinction, float view_depth) { return seen_mean(vec4(extinction), view_depth).x; }

// The canopy's optical depth along the line of sight. Clumps are uneven, so even a level eye sees
// some way down between them.
float view_depth(Canopy canopy, vec3 ground_normal, vec3 to_eye) {
    const float LEAST_DEPTH = 0.01;  // `seen_mean` and `mean_leaf` divide by it
    return canopy.leaf_area * leaf_extinction(max(dot(to_eye, ground_normal), 0.0)) + LEAST_DEPTH;
}

// Leaves that lean away from the eye cover their own shade, and those that lean towards it let it be seen.
float lean_prominence(vec2 lean, vec3 to_eye) {
    const float PER_RADIAN = 0.45, MAX_CHANGE = 0.4;
    return 1.0 - clamp(PER_RADIAN * dot(lean, to_eye.xz), -MAX_CHANGE, MAX_CHANGE);
}

// A tuft stands in the light, and the place behind it in its shade. X is for the sun, and Y for the sky.
vec2 site_prominence(Canopy canopy, vec3 to_eye, float footprint_m) {
    // How far the shade is looked for: in pixels, and in heights of the canopy.
    const float REACH_PX = 1.5, REACH_TOPS = 1.33;
    // The powers of the two ratios of height. A tall tuft shows its own shaded side.
    const vec2 OWN = vec2(-0.34, -0.245);
    const float SUNWARD = 1.68;
    vec2 sunward = canopy.plants.site.point + frame.sun.xz * max(REACH_PX * footprint_m, REACH_TOPS * canopy.top_m);
    float own = site_stature(canopy.dominant, canopy.plants.site);
    float behind = site_stature(canopy.dominant, site_at(sunward, canopy.plants.site.filter_m));
    // Linear in their logarithms, so that it averages to 1.
    vec2 relief = 1.0 + clamp(OWN * log(own) + vec2(SUNWARD * (1.0 - frame.sun.y) * log(own / behind), 0.0), -1.0, 1.0);
    return relief * off_tracks(canopy.dominant, canopy.point, footprint_m)
         * lean_prominence(site_lean(canopy.dominant, canopy.plants.site, canopy.point, footprint_m), to_eye);
}

// The mean over the leaves that the eye sees. `prominence` is the grass's height there, as a multiple of
// that towards the sun (x) and round about (y).
Penetration seen_penetration(Canopy canopy, TwoStream streams, vec3 ground_normal, vec3 to_eye, vec2 prominence) {
    // Blades crowd together, so those that are seen are shaded more than in an even canopy.
    const float CLUMPING = 1.25;
    // Tall clumps stand in the light, and short ones in their shade.
    const float HEIGHT_CONTRAST = 2.6;  // doublings of the leaf area overhead, from an average clump to one of no height
    // From above, the eye sees down among plants to leaves that are this much more shaded than the mean.
    const float OVERHEAD_SHADING = 0.816;
    // The skylight's leaf area among plants, as a multiple of the mean.
    const float SKY_CLUMPING = 1.62;
    // Their tufts' tops stand in the open. This multiplies a level sun and one overhead, and this much of
    // that is lost in the hot spot, where all that is seen is lit anyway.
    const vec2 TUFT_SUNLIGHT = vec2(1.23, 0.975);
    const float HOT_LOSS = 0.662;
    float sun_rise = dot(frame.sun, ground_normal);
    float of_plants = plant_part(canopy);
    // For sun (x), and for sky and bounced light (y).
    vec2 leaf_area = canopy.leaf_area * exp2(HEIGHT_CONTRAST * (1.0 - prominence))
                   * mix(vec2(CLUMPING), vec2(plant_shading(sun_rise), SKY_CLUMPING) * (1.0 + OVERHEAD_SHADING * max(dot(to_eye, ground_normal), 0.0)), of_plants);
    float depth = view_depth(canopy, ground_normal, to_eye);
    float hot = hot_spot(to_eye);
    vec4 means = seen_mean(vec4(leaf_area.x * leaf_extinction(sun_rise) * hot, leaf_area.y * vec2(SKY_EXTINCTION, BLADE_BOUNCE_EXTINCTION), 0.0), depth);
    float tufts = mix(1.0, within(TUFT_SUNLIGHT, square(saturate(sun_rise))), of_plants * mix(1.0, hot, HOT_LOSS));
    return Penetration(means.x * tufts, means.y, means.z, HAS_PLANTS ? seen_mean(streams.extinctions * leaf_area.y, depth) : vec4(0.0));
}

#endif
