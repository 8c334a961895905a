// Where a pixel's ray meets a triangle, by edge functions in homogeneous coordinates (Olano and
// Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997). Corners are in
// pixels, before the division by W.
#ifndef LIB_EDGES
#define LIB_EDGES

// Each corner's weight, in proportion. They share a sign inside the triangle, and are correct in
// perspective even where a corner lies behind the eye. Two triangles get exactly opposite values on
// the edge that they share, so no pixel falls between them.
vec3 edge_weights(vec4 a, vec4 b, vec4 c, vec2 pixel) {
    precise vec3 x = vec3(a.x, b.x, c.x) - pixel.x * vec3(a.w, b.w, c.w);
    precise vec3 y = vec3(a.y, b.y, c.y) - pixel.y * vec3(a.w, b.w, c.w);
    precise vec3 weights = x.yzx * y.zxy - y.yzx * x.zxy;
    return weights;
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

// Negative if it faces the eye. `pixel` is any, and best near it.
float winding_of(vec4 a, vec4 b, vec4 c, vec2 pixel) { return dot(edge_weights(a, b, c, pixel), vec3(a.w, b.w, c.w)); }

// Whether a square of pixels lies wholly outside one of its edges.
bool misses_square(vec4 a, vec4 b, vec4 c, float winding, ivec2 low, int side) {
    vec3 most = vec3(-1.0);
    for (int corner = 0; corner < 4; corner++) most = max(most, edge_weights(a, b, c, vec2(low + ivec2(corner & 1, corner >> 1) * side)) * sign(winding));
    return min(most.x, min(most.y, most.z)) < 0.0;
}

// Where the pixel that comes at `index` in reading order lies in a box.
ivec2 place_in_box(int index, int width) {
    int row = int((float(index) + 0.5) * (1.0 / float(width)));
    return ivec2(index - row * width, row);
}

#endif
