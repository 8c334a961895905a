// A compute rasteriser for small triangles and thin lines. Samples are pixel centres, as in the hardware, so the
// two agree.
//
// Both are walked row by row rather than over their bounding box, which for a long thin blade is nearly all empty.
//
// The including shader defines the two functions that are declared here.
#ifndef LIB_RASTER
#define LIB_RASTER

vec2 raster_size();
void raster_sample(uvec2 pixel, float depth, vec2 uv, uint id);

struct RasterVertex {
    vec2 pixel;
    vec3 values;  // depth, then uv times depth: both are linear across the screen
};

// Adding this rounds a float to a whole number, and leaves that in its low bits. Rounding and conversion themselves
// run at an eighth of the rate on NVIDIA's GPUs.
const float ROUNDER = 8388608.0;

// The pixels whose centres lie between two places: the first, and the one after the last.
uvec2 pixels_between(float least, float most, float size) {
    return floatBitsToUint(clamp(vec2(least, most), 0.0, size) + ROUNDER) - floatBitsToUint(ROUNDER);
}

float center_of(uint pixel) {
    precise float center = uintBitsToFloat(pixel + floatBitsToUint(ROUNDER)) - (ROUNDER - 0.5);
    return center;
}

// Draws rows `lane`, `lane + lanes` and so on, so that several lanes can share a large triangle.
void raster_triangle(RasterVertex a, RasterVertex b, RasterVertex c, uint id, uint lane, uint lanes) {
    vec2 least = min(a.pixel, min(b.pixel, c.pixel)), most = max(a.pixel, max(b.pixel, c.pixel)), size = raster_size();
    uvec2 rows = pixels_between(least.y, most.y, size.y), columns = pixels_between(least.x, most.x, size.x);
    vec2 ab = b.pixel - a.pixel;
    vec2 ac = c.pixel - a.pixel;
    float area = ab.x * ac.y - ab.y * ac.x;
    if (rows.x >= rows.y || columns.x >= columns.y || !(abs(area) >= 1e-6)) return;

    vec3 per_x = ((b.values - a.values) * ac.y - (c.values - a.values) * ab.y) / area;
    vec3 per_y = ((c.values - a.values) * ab.x - (b.values - a.values) * ac.x) / area;
    // A sliver's gradients are imprecise, so depth is held inside its corners'.
    float farthest = min(a.values.x, min(b.values.x, c.values.x));
    float nearest = max(a.values.x, max(b.values.x, c.values.x));

    vec2 top = a.pixel.y <= b.pixel.y ? a.pixel : b.pixel;
    vec2 rest = a.pixel.y <= b.pixel.y ? b.pixel : a.pixel;
    vec2 bottom = rest.y <= c.pixel.y ? c.pixel : rest;
    rest = rest.y <= c.pixel.y ? rest : c.pixel;
    vec2 middle = top.y <= rest.y ? rest : top;
    top = top.y <= rest.y ? top : rest;
    vec3 slopes = vec3(bottom.x - top.x, middle.x - top.x, bottom.x - middle.x)
                / max(vec3(bottom.y - top.y, middle.y - top.y, bottom.y - middle.y), 1e-12);
    vec3 at_top = a.values + per_y * (top.y - a.pixel.y) + per_x * (top.x - a.pixel.x);

    for (uint row = rows.x + lane; row < rows.y; row += lanes) {
        float y = center_of(row);
        float long_edge = top.x + (y - top.y) * slopes.x;
        float short_edge = y < middle.y ? top.x + (y - top.y) * slopes.y : middle.x + (y - middle.y) * slopes.z;
        uvec2 span = pixels_between(min(long_edge, short_edge), max(long_edge, short_edge), size.x);
        for (uint column = span.x; column < span.y; column++) {
            vec3 values = at_top + per_y * (y - top.y) + per_x * (center_of(column) - top.x);
            float depth = clamp(values.x, farthest, nearest);
            raster_sample(uvec2(column, row), depth, values.yz / depth, id);
        }
    }
}

// A cross-section of a strip.
struct RasterRow {
    RasterVertex left;
    RasterVertex right;
};

vec2 transposed(vec2 point, bool is_level) { return is_level ? point.yx : point; }

// Draws a piece as a line with a width: one walk in place of two, and little to set up. One that lies level is
// walked by columns. It has the piece's sides, but its ends are cut along the rows, and a twist narrows it to a point.
void raster_line(RasterRow low, RasterRow high, uint id) {
    vec2 start = 0.5 * (low.left.pixel + low.right.pixel), run = 0.5 * (high.left.pixel + high.right.pixel) - start;
    bool is_level = abs(run.x) > abs(run.y);
    start = transposed(start, is_level);
    run = transposed(run, is_level);
    vec2 size = transposed(raster_size(), is_level);
    uvec2 rows = pixels_between(start.y + min(run.y, 0.0), start.y + max(run.y, 0.0), size.y);
    if (rows.x >= rows.y) return;

    // For each end: how far its right corner lies ahead of its middle, as a share of the length, and aside of the line.
    mat2 sides = 0.5 * mat2(transposed(low.right.pixel - low.left.pixel, is_level), transposed(high.right.pixel - high.left.pixel, is_level));
    vec2 slants = vec2(sides[0].y, sides[1].y) / run.y, half_widths = vec2(sides[0].x, sides[1].x) - slants * run.x;
    slants = clamp(slants, -0.5, 0.5);
    vec3 first = 0.5 * (low.left.values + low.right.values), along = 0.5 * (high.left.values + high.right.values) - first;
    vec3 low_across = 0.5 * (low.right.values - low.left.values) - slants.x * along;
    vec3 high_across = 0.5 * (high.right.values - high.left.values) - slants.y * along;

    for (uint row = rows.x; row < rows.y; row++) {
        float t = (center_of(row) - start.y) / run.y;
        float middle = start.x + run.x * t, half_width = mix(half_widths.x, half_widths.y, t);
        uvec2 span = pixels_between(middle - abs(half_width), middle + abs(half_width), size.x);
        for (uint column = span.x; column < span.y; column++) {
            vec3 values = first + along * t + mix(low_across, high_across, t) * ((center_of(column) - middle) / half_width);
            raster_sample(is_level ? uvec2(row, column) : uvec2(column, row), values.x, values.yz / values.x, id);
        }
    }
}

// A thin one is drawn as a line, unless it `is_exact`, and must have just the pixels and depths that the hardware would give.
void raster_piece(RasterRow low, RasterRow high, uint id, bool is_exact) {
    const float WIDEST_LINE_PX = 3.0;
    vec2 low_side = low.right.pixel - low.left.pixel, high_side = high.right.pixel - high.left.pixel;
    if (!is_exact && max(dot(low_side, low_side), dot(high_side, high_side)) < WIDEST_LINE_PX * WIDEST_LINE_PX) {
        raster_line(low, high, id);
        return;
    }
    raster_triangle(low.left, low.right, high.left, id, 0u, 1u);
    raster_triangle(low.right, high.right, high.left, id, 0u, 1u);
}

#endif
