// Ways to keep a long kernel within a lane's registers. `scripts/registers` counts them.
#ifndef LIB_REGISTERS
#define LIB_REGISTERS

// Six values that wait for a later stage, as half floats, in half the room.
uvec3 stow(vec3 a, vec3 b) { return uvec3(packHalf2x16(a.xy), packHalf2x16(vec2(a.z, b.x)), packHalf2x16(b.yz)); }

void unstow(uvec3 words, out vec3 a, out vec3 b) {
    mat2x3 both = mat2x3(unpackHalf2x16(words.x), unpackHalf2x16(words.y), unpackHalf2x16(words.z));
    a = both[0];
    b = both[1];
}

// A compiler keeps whatever it has read or worked out until its last use. These return their first argument, but a compiler cannot know
// that, and so works out again what follows from it, once `after` is known. That must not be negative.
uint afresh(uint word, float after) { return word + uint(after < -1.0); }
vec3 afresh(vec3 point, float after) { return point + float(after < -1.0); }

#endif
