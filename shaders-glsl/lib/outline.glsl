// A blade is locally a straight strip, and shading knows where its edges lie on the screen. Keeping
// that for each sample lets anti-aliasing work out what covers the rest of the pixel.
//
// An outline is the strip's unit normal on the screen (xy), and the offsets of its two edges from
// the sample along that normal (zw), in units of OUTLINE_REACH_PX.
#ifndef LIB_OUTLINE
#define LIB_OUTLINE

#include "lib/math.glsl"
#include "lib/view.glsl"

// Outlines are stored as signed bytes. This spans the 3 x 3 pixels that read one.
const float OUTLINE_REACH_PX = 3.0;

// `position` is the sample, on the strip whose middle there is `center` and which goes along `run`.
uint strip_outline(vec3 position, vec3 center, vec3 half_side, vec3 run) {
    // A step along the strip, short enough to stay by the sample, finds its direction on the screen.
    const float PROBE_SHARE = 0.05;
    vec2 sample_px = screen_from_local(position).xy;
    vec2 normal = perpendicular(direction_of(screen_from_local(position + PROBE_SHARE * run).xy - sample_px));
    vec2 edges_px = vec2(dot(normal, screen_from_local(center - half_side).xy - sample_px),
                         dot(normal, screen_from_local(center + half_side).xy - sample_px));
    return packSnorm4x8(vec4(normal, vec2(min(edges_px.x, edges_px.y), max(edges_px.x, edges_px.y)) / OUTLINE_REACH_PX));
}

bool is_strip(vec4 outline) { return outline.xy != vec2(0.0); }

// The strip covers the points p for which |dot(xy, p) - z| is at most w, where its sample is at `sample_px`.
vec4 outline_band(vec4 outline, vec2 sample_px) {
    vec2 edges_px = outline.zw * OUTLINE_REACH_PX;
    return vec4(outline.xy, dot(outline.xy, sample_px) + 0.5 * (edges_px.x + edges_px.y), 0.5 * (edges_px.y - edges_px.x));
}

bool band_covers(vec4 band, vec2 point_px) { return abs(dot(band.xy, point_px) - band.z) <= band.w; }

#endif
