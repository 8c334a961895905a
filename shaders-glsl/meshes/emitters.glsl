// Roots on rock and meshes. A group takes one triangle, and visits only the ranks that it can show.
//
// The including shader defines the functions that are declared here.
#ifndef MESHES_EMITTERS
#define MESHES_EMITTERS

#include "grass/canopy.glsl"
#include "lib/sequence.glsl"
#include "meshes/shared.glsl"
#include "terrain/water_bodies.glsl"

layout(local_size_x = 32) in;

layout(binding = BIND_EMITTER_BATCHES) readonly buffer EmitterBatches { EmitterBatch emitter_batches[]; };
layout(binding = BIND_EMITTERS) readonly buffer Emitters { EmitterTriangle emitters[]; };

// 0 for a species that is not this shader's to grow.
float roots_per_m2(uint kind);
// The rank past which no root shows at a distance.
float last_rank(uint kind, float distance_m);
// `pattern` is the root in the clumps' period.
void grow(uint kind, uint hash, float rank, vec3 root, vec3 normal, vec2 pattern, float stature);

// The share of the blades that this level of rock bears. The shares of two levels sum to 1.
float level_share(EmitterBatch batch, vec2 point) {
    const float BAND = ROCK_BAND / ROCK_RANGE;
    vec2 past = smoothstep(1.0 - BAND, 1.0 + BAND, lod_distance(point) / batch.band_m);
    return (past.x - past.y) * batch.lod_fade;
}

void main() {
    EmitterBatch batch = emitter_batches[gl_WorkGroupID.y];
    if (gl_WorkGroupID.x >= batch.emitter_count) return;
    EmitterTriangle emitter = emitters[batch.first_emitter + gl_WorkGroupID.x];
    uint kind = emitter.species;
    vec3 center = (emitter.a + emitter.b + emitter.c) / 3.0;
    float radius_m = max(distance(center, emitter.a), max(distance(center, emitter.b), distance(center, emitter.c)));
    center += batch.origin;
    float nearest_m = max(distance(center, frame.lod_eye) - radius_m, 0.0);
    if (kind >= grass_frame.species_count || nearest_m > grass_frame.distance_m) return;
    const float REACH_HEIGHTS = 2.0;  // room for blades that grow taller than their species' range
    if (is_sphere_culled(center, radius_m + REACH_HEIGHTS * species[kind].height_m.y * max(species[kind].stalk_length, 1.0))) return;

    vec3 span = cross(emitter.b - emitter.a, emitter.c - emitter.a);
    float roots = 0.5 * length(span) * roots_per_m2(kind);
    float candidates = roots * last_rank(kind, nearest_m);
    if (gl_LocalInvocationIndex == 0u) atomicAdd(counters.considered, uint(ceil(candidates)));
    for (uint index = gl_LocalInvocationIndex; float(index) < candidates; index += gl_WorkGroupSize.x) {
        uint hash = candidate_hash(emitter.seed ^ frame.seed, index);
        // The far half of the square is folded back.
        vec2 at = candidate_point(emitter.seed, index, hash);
        if (at.x + at.y > 1.0) at = 1.0 - at;
        vec3 weights = vec3(1.0 - at.x - at.y, at);
        vec3 on_batch = mat3(emitter.a, emitter.b, emitter.c) * weights;
        vec3 root = batch.origin + on_batch;

        hash = hash_mix(hash);
        vec2 draws = unit2(hash);
        float share = dot(unpackUnorm4x8(emitter.shares).xyz, weights);
        float rank = (float(index) + draws.y) / (roots * level_share(batch, root.xz));
        if (draws.x >= share || !(rank < last_rank(kind, distance(root, frame.lod_eye))) || is_under_water(root)) continue;

        // Grass is shorter where it thins out on the edge of a ledge, as it is beside bare ground.
        const float MIN_SHARE = 0.004;  // about one step of a byte
        float stature = mix(EDGE_STATURE, 1.0, share / max(unpackUnorm4x8(emitter.shares).w, MIN_SHARE));
        vec2 clump_point = vec2((frame.origin.xz + ivec2(floor(root.xz))) & (CLUMP_PERIOD_M - 1)) + fract(root.xz);
        grow(kind, hash, rank, root, normalize(span), clump_point, stature);
    }
}

#endif
