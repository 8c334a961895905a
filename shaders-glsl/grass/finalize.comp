#version 460
// Turns the bins' counts into indirect arguments, with one more for sifting, and answers the CPU's probes.

#include "grass/blade.glsl"
#include "interaction/trampled.glsl"

layout(local_size_x = MAX_PROBES) in;

layout(binding = BIND_COUNTERS) buffer CountersBlock { Counters counters; };
layout(binding = BIND_ARGUMENTS) writeonly buffer ArgumentsBlock { Arguments arguments[SIFT_ARGUMENTS + 1u]; };
layout(binding = BIND_PROBES) readonly buffer Probes { vec2 probes[]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < grass_frame.probe_count) counters.standing[lane] = standing_share(probes[lane]);

    uint bin = lane % BLADE_BINS;
    uint wanted = counters.bins[bin];
    uint count = bin_keeps(wanted, counters.bins[bin ^ 1u], bin_capacity(bin));
    barrier();
    if (lane >= BLADE_BINS) return;
    counters.bins[bin] = count;
    atomicAdd(counters.dropped, wanted - count);

    if (bin == BIN_FAR_HARDWARE) arguments[SIFT_ARGUMENTS] = raster_arguments(count);
    bool is_near = bin < BIN_FAR_HARDWARE;
    bool cards = grass_frame.kind == KIND_CARD;
    if (bin == BIN_NEAR_HARDWARE || bin == BIN_FAR_HARDWARE) {
        uint triangles = cards ? 2u * CARD_QUADS : 2u * (is_near ? NEAR_SEGMENTS : FAR_SEGMENTS) - 1u;
        arguments[bin] = draw_arguments(triangles, count);
    } else {
        uint lanes = count * (cards ? (is_near ? NEAR_CARD_LANES : FAR_CARD_LANES) : (is_near ? NEAR_BLADE_LANES : 1u));
        arguments[bin] = raster_arguments(lanes);
    }
}
