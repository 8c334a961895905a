#version 460
// Turns the organs' counts into indirect arguments, one for each bin and two for sifting.

#include "plants/organ.glsl"

layout(local_size_x = ORGAN_BINS) in;

layout(binding = BIND_COUNTERS) buffer CountersBlock { Counters counters; };
layout(binding = BIND_ORGAN_ARGUMENTS) writeonly buffer ArgumentsBlock { Arguments arguments[ORGAN_BINS + 2u]; };

void main() {
    uint bin = gl_LocalInvocationIndex;
    uint wanted = counters.organ_bins[bin];
    uint count = bin_keeps(wanted, counters.organ_bins[bin ^ 1u], instance_capacity(bin));
    barrier();
    counters.organ_bins[bin] = count;
    atomicAdd(counters.dropped, wanted - count);

    if (bin == BIN_NEAR_HARDWARE || bin == BIN_FAR_HARDWARE) arguments[ORGAN_BINS + bin / 2u] = raster_arguments(count);
    bool is_near = bin < BIN_FAR_HARDWARE;
    uint cells = is_near ? ORGAN_SEGMENTS * ORGAN_COLUMNS : ORGAN_FAR_SEGMENTS;
    Arguments dispatch = raster_arguments(count * organ_lanes(bin));
    arguments[bin] = bin == BIN_NEAR_HARDWARE || bin == BIN_FAR_HARDWARE ? draw_arguments(2u * cells, count) : dispatch;
}
