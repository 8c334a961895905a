// Where a pixel's ray meets a triangle, by edge functions in homogeneous coordinates (Olano and
// Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997). Corners are in
// pixels, before the division by W.
#ifndef LIB_EDGES
#define LIB_EDGES

// Each corner's weight, in proportion. They share a sign inside the triangle, and are correct in
// perspective even where a corner lies behind the eye.
struct Edges {
    vec3 weights;   // at some point
    mat2x3 per_px;  // their change from there
};

Edges edges_at(vec4 a, vec4 b, vec4 c, vec2 point) {
    vec3 w = vec3(a.w, b.w, c.w), x = vec3(a.x, b.x, c.x) - point.x * w, y = vec3(a.y, b.y, c.y) - point.y * w;
    return Edges(cross(x, y), mat2x3(cross(y, w), cross(w, x)));
}

// Negative if it faces the eye. `point` is any, and best near it.
float winding_of(vec4 a, vec4 b, vec4 c, vec2 point) { return dot(edges_at(a, b, c, point).weights, vec3(a.w, b.w, c.w)); }

// From the centre of the pixel `first`, and positive inside.
Edges inward_edges(vec4 a, vec4 b, vec4 c, float winding, ivec2 first) {
    Edges edges = edges_at(a, b, c, vec2(first) + 0.5);
    return Edges(edges.weights * sign(winding), edges.per_px * sign(winding));
}

// Two triangles may round the edge that they share differently, so they overlap a little, and no pixel falls between them.
bool is_inside(Edges edges, vec3 weights) {
    const float OVERLAP_PX = 0.0015;
    return all(greaterThanEqual(weights, -OVERLAP_PX * (abs(edges.per_px[0]) + abs(edges.per_px[1]))));
}

// Whether it covers the pixel at an offset from their first. If so, `weights` are those of a point within it.
bool covers(Edges edges, vec2 offset_px, out vec3 weights) {
    vec3 there = edges.weights + edges.per_px[0] * offset_px.x + edges.per_px[1] * offset_px.y;
    weights = max(there, 0.0);
    return is_inside(edges, there);
}

// Whether the square of pixels that starts at their first lies wholly outside one of them.
bool misses_square(Edges edges, int side) {
    return !is_inside(edges, edges.weights + (max(edges.per_px[0], 0.0) + max(edges.per_px[1], 0.0)) * float(side));
}

// Grows a box round the part of an edge that lies beyond the near plane, bar its second end.
void bound_edge(vec4 from, vec4 to, float near_m, inout vec4 box) {
    bool is_beyond = from.w >= near_m;
    if (is_beyond) box = min(box, vec4(from.xy, -from.xy) / from.w);
    if (is_beyond != to.w >= near_m) {
        vec2 crossing = mix(from.xy, to.xy, (near_m - from.w) / (to.w - from.w)) / near_m;
        box = min(box, vec4(crossing, -crossing));
    }
}

// The first pixel (xy) whose centre a triangle may cover in a picture of some size, and the one after the last (zw).
vec4 pixel_bounds(vec4 a, vec4 b, vec4 c, float near_m, vec2 size) {
    // The slack covers the rounding of the division.
    const float SLACK_PX = 0.01;
    vec4 box = vec4(1e9);
    bound_edge(a, b, near_m, box);
    bound_edge(b, c, near_m, box);
    bound_edge(c, a, near_m, box);
    return clamp(vec4(ceil(box.xy - 0.5 - SLACK_PX), floor(0.5 + SLACK_PX - box.zw)), vec4(0.0), size.xyxy);
}

#endif
