// Lanes that share the pixels of a box. Each takes every so many, in reading order.
#ifndef LIB_WALK
#define LIB_WALK

struct Walk {
    vec2 place;  // from the box's first pixel
    vec2 stride;
    vec2 size;
};

// Where the pixel that comes at `index` lies.
vec2 place_in_box(uint index, float width) {
    float row = floor((float(index) + 0.5) / width);
    return vec2(float(index) - row * width, row);
}

Walk start_walk(ivec2 size, uint first, uint stride) {
    float width = float(max(size.x, 1));
    return Walk(place_in_box(first, width), place_in_box(stride, width), vec2(width, size.x > 0 ? size.y : 0));
}

bool is_walking(Walk walk) { return walk.place.y < walk.size.y; }

void take_step(inout Walk walk) {
    walk.place += walk.stride;
    if (walk.place.x >= walk.size.x) walk.place += vec2(-walk.size.x, 1.0);
}

#endif
