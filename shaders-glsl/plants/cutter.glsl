// Cuts an organ's outline out of its grid. `uv` runs from -1 to 1 across, and from 0 to 1 along the
// whole outline.
//
// A cutter is four numbers, since it goes from the vertices to every sample:
//
//              x                y              z (0 for no cut)   w
//   a leaf     texture's layer  mip            alpha to pass      where it is bitten; left is below 0
//   a bead     CUTS_BEAD        how pointed    depth of the cut   rows of florets, or 0
//   a tear     CUTS_TEAR        where it ends  its length         its own random number
#ifndef PLANTS_CUTTER
#define PLANTS_CUTTER

#include "plants/organ.glsl"

const float CUTS_BEAD = -1.0;
const float CUTS_TEAR = -2.0;

// Beads draw to a point as they lengthen, as grains and spikelets do. Heads of florets stay blunt.
float pointedness(Organ organ) {
    const vec2 POINTED_ASPECT = vec2(1.6, 2.6);
    const float OF_FLORETS = 0.25;
    float pointed = ramp(POINTED_ASPECT.x, POINTED_ASPECT.y, organ.length_m / (2.0 * organ.half_width_m));
    return (organ.part & PART_HAS_FLORETS) != 0u ? OF_FLORETS * pointed : pointed;
}

// A pointed bead is widest below its middle.
float bead_half_width(float pointed, float along) {
    float room = max(1.0 - square(2.0 * mix(along, along * (1.5 - 0.5 * along), pointed) - 1.0), 0.0);
    return mix(sqrt(room), room, pointed);
}

// The florets of a head are about this far apart.
const float FLORET_M = 0.0015;

vec4 organ_cutter(OrganShape shape) {
    Organ organ = shape.organ;
    if (organ_form(organ) == FORM_BEAD) {
        float rows = (organ.part & PART_HAS_FLORETS) != 0u ? max(organ.length_m, organ.half_width_m) / FLORET_M : 0.0;
        return vec4(CUTS_BEAD, pointedness(organ), ramp(CARVED_PX.x, CARVED_PX.y, shape.width_px), rows);
    }
    if ((organ.part & (PART_IS_TORN | PART_IS_CUT)) == PART_IS_TORN) {
        const float TEAR_WIDTHS = 2.5;
        return vec4(CUTS_TEAR, organ_span(shape.organ).y, shape.relief * TEAR_WIDTHS * 2.0 * organ.half_width_m / organ.length_m, fract(53.0 * organ.rank));
    }
    // Coarser texels than these wear the outline away.
    const float FEWEST_TEXELS = 8.0;
    float mip = log2(float(textureSize(part_textures, 0).x) / max(2.0 * shape.width_px, FEWEST_TEXELS));
    float bite = (organ.part & PART_IS_BITTEN) != 0u ? 2.0 * fract(53.0 * organ.rank) - 1.0 : 0.0;
    return vec4(organ_layer(organ), mip, 0.5 * shape.carved, bite);
}

float triangle_wave(float phase) { return abs(2.0 * fract(phase) - 1.0); }

bool is_outside_bead(vec4 cutter, vec2 uv) {
    // Florets notch the rim by this many times the gap between their rows.
    const float NOTCH = 1.6;
    float notch = cutter.w > 0.0 ? min(NOTCH / cutter.w, 0.2) * triangle_wave(cutter.w * uv.y + 0.25 * sign(uv.x)) : 0.0;
    return abs(uv.x) > mix(1.0, bead_half_width(cutter.y, uv.y) - notch, cutter.z);
}

// A leaf tears aslant, and the fibres of its ribs stand out of the tear.
bool is_torn_off(vec4 cutter, vec2 uv) {
    const float RIBS = 1.7, FRAYED = 0.55;
    float slant = abs(0.5 + 0.5 * uv.x - cutter.w);
    return cutter.y - uv.y < cutter.z * mix(slant, triangle_wave(RIBS * uv.x + 9.0 * cutter.w), FRAYED);
}

bool is_organ_cut_out(vec4 cutter, vec2 uv) {
    if (cutter.z == 0.0) return false;
    if (cutter.x == CUTS_BEAD) return is_outside_bead(cutter, uv);
    if (cutter.x == CUTS_TEAR) return is_torn_off(cutter, uv);
    // The middle of a bite is this far across, and it has these radii.
    const float BITE_ACROSS = 0.72;
    const vec2 BITE_RADII = vec2(0.42, 0.11);
    if (cutter.w != 0.0 && length((uv - vec2(BITE_ACROSS * sign(cutter.w), abs(cutter.w))) / BITE_RADII) < 2.0 * cutter.z) return true;
    return textureLod(part_textures, vec3(0.5 + 0.5 * uv.x, uv.y, cutter.x), cutter.y).a < cutter.z;
}

#endif
