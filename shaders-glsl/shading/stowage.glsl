// Lighting is a chain of stages, each of which needs most of a lane's registers. What one leaves for a later one waits here.
#ifndef SHADING_STOWAGE
#define SHADING_STOWAGE

#include "lib/registers.glsl"
#include "shading/light_visibility.glsl"
#include "shading/response.glsl"

// What only the light on the surface itself needs.
struct StowedSurface {
    uvec3 response;
    uvec3 colors;
    uvec3 shadows;
    uvec2 build;
};

StowedSurface stow(Hit hit, Response response, Shadows shadows) {
    Surface surface = hit.surface;
    return StowedSurface(stow(min(response.sun, LARGEST_HALF), response.sky), stow(surface.albedo, surface.transmittance),
                         stow(vec3(shadows.among_plants, surface.sunlight), vec3(shadows.overhead, surface.occlusion)),
                         uvec2(packHalf2x16(vec2(surface.normal.y, response.own_flower)), packHalf2x16(vec2(hit.organ.fineness, hit.organ.whole))));
}

void unstow(StowedSurface stowed, inout Hit hit, inout Shadows shadows) {
    vec3 sun, sky;
    unstow(stowed.shadows, sun, sky);
    shadows.among_plants = sun.xy;
    shadows.overhead = sky.xy;
    hit.surface.sunlight = sun.z;
    hit.surface.occlusion = sky.z;
    hit.organ.fineness = unpackHalf2x16(stowed.build.y).x;
    hit.organ.whole = unpackHalf2x16(stowed.build.y).y;
}

void unstow(StowedSurface stowed, inout Hit hit, out Response response) {
    unstow(stowed.response, response.sun, response.sky);
    unstow(stowed.colors, hit.surface.albedo, hit.surface.transmittance);
    hit.surface.normal.y = unpackHalf2x16(stowed.build.x).x;
    response.own_flower = unpackHalf2x16(stowed.build.x).y;
}

// What only the bounced light and the far field need.
struct StowedCanopy {
    uvec3 colors;
    uvec3 tint;
    uvec3 heads;
    uvec3 leans;
    uvec2 amounts;
};

StowedCanopy stow(Hit hit) {
    Canopy canopy = hit.canopy;
    PlantCanopy plants = canopy.plants;
    // The sums for short plants would be too small for half floats.
    vec4 high_color = vec4(plants.high_color.rgb / (plants.high_color.w + 1e-12), sqrt(plants.high_color.w));
    return StowedCanopy(stow(plants.low_color, high_color.rgb), stow(canopy.tint, vec3(hit.prominence, canopy.dominant_weight)),
                        stow(canopy.heads.rgb, vec3(plants.head_build, plants.site.filter_m)),
                        stow(vec3(canopy.laid, canopy.burnt), vec3(plants.site.matting, plants.site.dryness)),
                        uvec2(packHalf2x16(vec2(canopy.heads.w, canopy.heat)), packHalf2x16(vec2(high_color.w, canopy.stature))));
}

void unstow(StowedCanopy stowed, inout Hit hit) {
    vec3 high_color, shares, build, marks, site;
    unstow(stowed.colors, hit.canopy.plants.low_color, high_color);
    unstow(stowed.tint, hit.canopy.tint, shares);
    unstow(stowed.heads, hit.canopy.heads.rgb, build);
    unstow(stowed.leans, marks, site);
    hit.prominence = shares.xy;
    hit.canopy.dominant_weight = shares.z;
    hit.canopy.plants.head_build = build.xy;
    hit.canopy.plants.site.filter_m = build.z;
    hit.canopy.laid = marks.xy;
    hit.canopy.burnt = marks.z;
    hit.canopy.plants.site.matting = site.xy;
    hit.canopy.plants.site.dryness = site.z;
    vec4 amounts = vec4(unpackHalf2x16(stowed.amounts.x), unpackHalf2x16(stowed.amounts.y));
    hit.canopy.heads.w = amounts.x;
    hit.canopy.heat = amounts.y;
    hit.canopy.plants.high_color = vec4(high_color, 1.0) * square(amounts.z);
    hit.canopy.stature = amounts.w;
}

// What `light_above` has found.
uvec3 stow(LightVisibility reaching) {
    return stow(min(reaching.sky_tint, LARGEST_HALF), vec3(reaching.sun_outside, reaching.sky_outside, reaching.past_taller));
}

void unstow(uvec3 stowed, inout LightVisibility reaching) {
    vec3 shares;
    unstow(stowed, reaching.sky_tint, shares);
    reaching.sun = reaching.sun_outside = shares.x;
    reaching.sky = reaching.sky_outside = shares.y;
    reaching.past_taller = shares.z;
}

#endif
