// A compute rasteriser for small triangles. They are walked row by row rather than over their
// bounding box, which for a long thin blade is nearly all empty. Samples are pixel centres, as in the
// hardware, so the two agree.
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

// Draws rows `lane`, `lane + lanes` and so on, so that several lanes can share a large triangle.
void raster_triangle(RasterVertex a, RasterVertex b, RasterVertex c, uint id, uint lane, uint lanes) {
    vec2 low = max(ceil(min(a.pixel, min(b.pixel, c.pixel)) - 0.5), 0.0);
    vec2 high = min(ceil(max(a.pixel, max(b.pixel, c.pixel)) - 0.5), raster_size());
    vec2 ab = b.pixel - a.pixel;
    vec2 ac = c.pixel - a.pixel;
    float area = ab.x * ac.y - ab.y * ac.x;
    if (low.x >= high.x || low.y >= high.y || abs(area) < 1e-6) return;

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

    for (float y = low.y + float(lane) + 0.5; y < high.y; y += float(lanes)) {
        float long_edge = top.x + (y - top.y) * slopes.x;
        float short_edge = y < middle.y ? top.x + (y - top.y) * slopes.y : middle.x + (y - middle.y) * slopes.z;
        float end = min(max(long_edge, short_edge), high.x);
        vec3 row = a.values + per_y * (y - a.pixel.y);
        for (float x = max(ceil(min(long_edge, short_edge) - 0.5), low.x) + 0.5; x < end; x += 1.0) {
            vec3 values = row + per_x * (x - a.pixel.x);
            float depth = clamp(values.x, farthest, nearest);
            raster_sample(uvec2(x, y), depth, values.yz / depth, id);
        }
    }
}

// A cross-section of a strip.
struct RasterRow {
    RasterVertex left;
    RasterVertex right;
};

float least_of(vec4 values) { return min(min(values.x, values.y), min(values.z, values.w)); }
float most_of(vec4 values) { return -least_of(-values); }

// Draws a thin piece of strip as a line with a width: one walk, and one plane, in place of two triangles'. Its
// depths are a little off where it twists, which shows in the leaves of plants but not in distant blades.
void raster_line(RasterRow low, RasterRow high, uint id) {
    vec4 xs = vec4(low.left.pixel.x, low.right.pixel.x, high.right.pixel.x, high.left.pixel.x);
    vec4 ys = vec4(low.left.pixel.y, low.right.pixel.y, high.right.pixel.y, high.left.pixel.y);
    float y = max(ceil(least_of(ys) - 0.5), 0.0) + 0.5, end = min(most_of(ys), raster_size().y);
    if (y >= end) return;

    vec4 slopes = (xs.yzwx - xs) / (ys.yzwx - ys);
    // Where a piece is twisted, the edge between its two triangles is part of its outline.
    float diagonal_slope = (xs.w - xs.y) / (ys.w - ys.y);
    // The plane goes through the middle of each edge.
    vec2 run = vec2(xs.z + xs.w - xs.x - xs.y, ys.z + ys.w - ys.x - ys.y), side = vec2(xs.y + xs.z - xs.x - xs.w, ys.y + ys.z - ys.x - ys.w);
    float area = run.x * side.y - run.y * side.x, per_area = area / (area * area + 1e-8), per_run = 1.0 / (dot(run, run) + 1e-8);
    vec3 along = high.left.values + high.right.values - low.left.values - low.right.values;
    vec3 across = low.right.values + high.right.values - low.left.values - high.left.values;
    vec3 middle = 0.25 * (low.left.values + low.right.values + high.left.values + high.right.values);
    vec2 middle_px = 0.25 * vec2(dot(xs, vec4(1.0)), dot(ys, vec4(1.0)));
    for (; y < end; y += 1.0) {
        bvec4 is_crossed = notEqual(lessThan(vec4(y), ys), lessThan(vec4(y), ys.yzwx));
        vec4 crossings = xs + (y - ys) * slopes;
        vec2 span = vec2(least_of(mix(vec4(1e9), crossings, is_crossed)), most_of(mix(vec4(-1e9), crossings, is_crossed)));
        float diagonal = xs.y + (y - ys.y) * diagonal_slope;
        if ((y < ys.y) != (y < ys.w)) span = vec2(min(span.x, diagonal), max(span.y, diagonal));
        for (float x = max(ceil(span.x - 0.5), 0.0) + 0.5; x < min(span.y, raster_size().x); x += 1.0) {
            vec2 at = vec2(x, y) - middle_px;
            float aside = clamp((run.x * at.y - run.y * at.x) * per_area, -0.25, 0.25);
            vec3 values = middle + across * aside + along * clamp(dot(at - side * aside, run) * per_run, -0.25, 0.25);
            raster_sample(uvec2(x, y), values.x, values.yz / values.x, id);
        }
    }
}

void raster_piece(RasterRow low, RasterRow high, uint id) {
    raster_triangle(low.left, low.right, high.left, id, 0u, 1u);
    raster_triangle(low.right, high.right, high.left, id, 0u, 1u);
}

bool is_thin(RasterRow low, RasterRow high) {
    const float WIDEST_LINE_PX = 3.0;
    vec2 low_side = low.right.pixel - low.left.pixel, high_side = high.right.pixel - high.left.pixel;
    return max(dot(low_side, low_side), dot(high_side, high_side)) < WIDEST_LINE_PX * WIDEST_LINE_PX;
}

#endif
