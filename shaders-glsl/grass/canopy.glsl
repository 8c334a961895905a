// Grass as a medium: a layer of leaves raised from the ground to the height of the blades.
#ifndef GRASS_CANOPY
#define GRASS_CANOPY

#include "grass/head.glsl"
#include "grass/leaf_profile.glsl"
#include "grass/stand.glsl"
#include "grass/sway.glsl"
#include "interaction/marked.glsl"
#include "terrain/ground.glsl"

// What the plants of a canopy come to. All but the site are sums, weighted by leaf area.
struct PlantCanopy {
    float leaf_area;
    float drawn;
    vec3 low_color;
    vec4 high_color;  // weighted by height too, as the tallest hide the rest; W is the sum of the weights
    vec2 head_build;  // weighted by the heads' area instead
    Site site;
};

struct Canopy {
    vec2 point;
    bool is_lifted;   // on to a ledge or a mesh, where one species grows
    uint dominant;    // the species that counts for most
    float dominant_weight;
    float leaf_area;  // square metres of leaf over one of ground
    float top_m;      // of an average clump
    float stature;
    vec3 tint;
    vec4 heads;  // their area in W, and their colour times that
    PlantCanopy plants;
    vec2 laid;  // the lean of what is flattened, blown down or lying cut
    float burnt;
    float heat;
};

Canopy bare_canopy(vec2 point, float stature, vec3 tint) {
    return Canopy(point, false, 0u, 0.0, 0.0, 0.0, stature, tint, vec4(0.0),
                  PlantCanopy(0.0, 0.0, vec3(0.0), vec4(0.0), vec2(0.0), Site(0.0, 0.0, 0.0, vec2(0.0), point, 0.0)), vec2(0.0), 0.0, 0.0);
}

// The height of the tallest blades of a clump.
float clump_top_m(uint kind, Clump clump) { return within(species[kind].height_m, blade_age(kind, clump, TALL_DRAW)) * species[kind].reach; }

Clump average_clump() { return Clump(vec2(0.0), MEAN_CLUMP_RIM, 0.5, 0.0, 0.5); }

bool is_plant_species(uint kind) { return ONLY_PLANTS || (HAS_PLANTS && species[kind].is_plant != 0u); }

// Adds a species to the sums. `top_m` is left weighted by leaf area.
void add_species(inout Canopy canopy, uint kind, float weight, float footprint_m, float distance_m) {
    bool is_plant = is_plant_species(kind);
    float claim = weight * species[kind].claim;
    if (claim > canopy.dominant_weight) {
        canopy.dominant = kind;
        canopy.dominant_weight = claim;
    }
    float stature = 1.0;
    if (is_plant) {
        weight *= site_presence(kind, canopy.plants.site, canopy.point, footprint_m);
        stature = site_stature(kind, canopy.plants.site);
        weight *= stature;
    }
    float leaf_area = weight * species[kind].leaf_area;
    canopy.leaf_area += leaf_area;
    float top_m = stature * species[kind].mean_top_m;
    canopy.top_m += leaf_area * top_m;
    canopy.heads += weight * species[kind].heads;
    if (is_plant) {
        canopy.plants.leaf_area += leaf_area;
        canopy.plants.head_build += weight * species[kind].head_build;
        canopy.plants.drawn += leaf_area * min(plant_share(kind, distance_m), 1.0);
        canopy.plants.low_color += leaf_area * species[kind].low_color;
        canopy.plants.high_color += leaf_area * square(top_m) * vec4(species[kind].high_color, 1.0);
    }
}

// `footprint_m` is a pixel's width there, `rise` the sine of the angle that it is seen at, and `distance_m` is from the eye
// that detail follows.
Canopy unmarked_canopy_at(vec2 point, Lod lod, float footprint_m, float rise, float distance_m) {
    Canopy canopy = bare_canopy(point, 1.0, vec3(1.0));
    if (grass_frame.kind == KIND_TERRAIN) return canopy;
    if (HAS_PLANTS) canopy.plants.site = site_at(untiled_point(pattern_point(point, CLUMP_PERIOD_M), distance_m), hidden_width_m(footprint_m, rise, distance_m));
    vec4 weights;
    for (uint kind = 0u; kind < grass_frame.species_count; kind++) {
        if (kind % 4u == 0u) weights = species_weights(kind / 4u, point, lod);
        if (weights[kind % 4u] > 0.0) add_species(canopy, kind, weights[kind % 4u], footprint_m, distance_m);
    }
    vec4 tint = ground_tint(point, lod);
    canopy.tint = tint.rgb;
    canopy.stature = tint.a;
    // The canopy of cards ends at this share of the height of a tuft of this age, since a card's top is mostly cut away.
    const float CARD_TOP_SHARE = 0.75, CARD_AGE = 0.4;
    if (grass_frame.kind == KIND_CARD) {
        canopy.top_m = CARD_TOP_SHARE * within(grass_frame.card_height_m, CARD_AGE) * canopy.leaf_area;
    }
    canopy.top_m *= canopy.stature / max(canopy.leaf_area, 1e-4);
    // Tufts leave wide gaps, which light comes down.
    const float CARD_LEAF_SHARE = 0.5;
    canopy.leaf_area *= canopy.stature * (grass_frame.kind == KIND_CARD ? CARD_LEAF_SHARE : 1.0);
    return canopy;
}

// Multiplies the density of all that grows in a canopy.
void scale_canopy(inout Canopy canopy, float gain) {
    canopy.leaf_area *= gain;
    canopy.heads *= gain;
    canopy.plants.leaf_area *= gain;
    canopy.plants.drawn *= gain;
    canopy.plants.low_color *= gain;
    canopy.plants.high_color *= gain;
    canopy.plants.head_build *= gain;
}

void mark_canopy(inout Canopy canopy, Marks marks) {
    // Of what lies cut or flattened only the top is seen, open to the sky, and this is the height and the leaf that it has.
    const float MAT_HEIGHT_SHARE = 0.2, MAT_LEAF_SHARE = 0.4;
    // Fire leaves nothing where there was nothing to burn.
    float fuel = saturate(2.0 * canopy.leaf_area);
    canopy.burnt = marks.burnt * fuel;
    canopy.heat = marks.heat * fuel;
    float mown = marks.cut * leaves_above(marks.cut_m, canopy.top_m);
    float flattened = smoothstep(0.2, FLAT_LEAN, length(marks.lean.xy));
    canopy.laid = mown > flattened ? direction_of(frame.wind.mean_m_s + vec2(1e-3, 0.0)) * (mown * FLAT_LEAN) : marks.lean.xy;
    canopy.top_m = marked_length_m(marks, canopy.top_m) * mix(1.0, MAT_HEIGHT_SHARE, flattened);
    // Clippings hide their own heads.
    canopy.heads *= 1.0 - 0.6 * mown;
    scale_canopy(canopy, mix(1.0, MAT_LEAF_SHARE, max(mown, flattened)) * (1.0 - BURNT_AWAY * marks.burnt));
}

// As a canopy's `dominant`.
uint dominant_at(vec2 point, Lod lod) {
    uint dominant = 0u;
    float most = 0.0;
    vec4 weights;
    for (uint kind = 0u; kind < grass_frame.species_count; kind++) {
        if (kind % 4u == 0u) weights = species_weights(kind / 4u, point, lod);
        float claim = weights[kind % 4u] * species[kind].claim;
        if (claim > most) dominant = kind;
        most = max(most, claim);
    }
    return dominant;
}

Canopy canopy_at(vec2 point, Lod lod, float footprint_m, float rise, float distance_m) {
    // First, while there are registers for it.
    vec2 blown = interaction_frame.source_count == 0u ? vec2(0.0) : local_push(dominant_at(point, lod), point).xy;
    Canopy canopy = unmarked_canopy_at(point, lod, footprint_m, rise, distance_m);
    if (!has_marks() && interaction_frame.source_count == 0u) return canopy;
    Marks marks = marks_at(point);
    marks.lean.xy = with_local_lean(marks.lean.xy, blown);
    mark_canopy(canopy, marks);
    return canopy;
}

// The share of a canopy that is plants.
float plant_part(Canopy canopy) {
    if (!HAS_PLANTS || ONLY_PLANTS) return float(ONLY_PLANTS);
    return saturate(canopy.plants.leaf_area * canopy.stature / (canopy.leaf_area + 1e-6));
}

#endif
