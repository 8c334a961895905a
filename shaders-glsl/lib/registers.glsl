// Ways to keep a long kernel within a lane's registers. `scripts/registers` counts them.
#ifndef LIB_REGISTERS
#define LIB_REGISTERS

const float LARGEST_HALF = 65504.0;

// Six values that wait for a later stage, as half floats, in half the room.
uvec3 stow(vec3 a, vec3 b) { return uvec3(packHalf2x16(a.xy), packHalf2x16(vec2(a.z, b.x)), packHalf2x16(b.yz)); }

void unstow(uvec3 words, out vec3 a, out vec3 b) {
    mat2x3 both = mat2x3(unpackHalf2x16(words.x), unpackHalf2x16(words.y), unpackHalf2x16(words.z));
    a = both[0];
    b = both[1];
}

// A compiler keeps whatever it has read or worked out until its last use. These return their first argument, as long as `after`
// is not negative. A compiler cannot know that, so it works out again what follows from them, once it has `after`.
uint afresh(uint word, float after) { return word + uint(after < -1.0); }
vec3 afresh(vec3 point, float after) { return point + float(after < -1.0); }

#endif
