// The ids of the visibility buffer.
#ifndef VISIBILITY_SHARED
#define VISIBILITY_SHARED

// A visibility id is a kind in the top bits, and whatever that kind needs in the rest.
const uint ID_KIND_SHIFT = 29u;
const uint KIND_TERRAIN = 0u;
const uint KIND_BLADE = 1u;
const uint KIND_CARD = 2u;
const uint KIND_BODY = 3u;
const uint KIND_MESH = 4u;
const uint KIND_PLANT = 5u;
const uint KIND_IMPOSTOR = 6u;

// The id of a pixel that is left to an embedding engine: kind 7.
const uint ENGINE_ID = 0xe0000000u;

// Grass divides the rest into the index of a record, and which part of it was hit.
const uint ID_PART_SHIFT = 25u;

// Until `grass/recall.comp` has run, that kind marks a blade that has no record.
const uint KIND_UNSTORED = 7u;

// The depth pyramid has tiles of these sides.
const uint FINE_TILE_PX = 8u;
const uint COARSE_TILE_PX = 32u;

// The lists that sifting leaves to the draws. The last two share their room, from either end.
const uint SIFTED_BLADES = 0u;
const uint SIFTED_FAR_ORGANS = 1u;
const uint SIFTED_SMALL_ORGANS = 2u;
const uint SIFTED_LARGE_ORGANS = 3u;
const uint NOT_SIFTED = 4u;

// A VkDrawIndexedIndirectCommand.
struct Draw {
    uint index_count;
    uint instance_count;
    uint rest[3];
};

// What the graphics queue counts of the grass.
struct Tally {
    Draw sifted[4];
    uint occluded;
    uint unstored_candidates;
    uint unstored;
    uint recalled;
    uint dropped;
};

uint id_kind(uint id) { return id >> ID_KIND_SHIFT; }
uint id_part(uint id) { return bitfieldExtract(id, int(ID_PART_SHIFT), int(ID_KIND_SHIFT - ID_PART_SHIFT)); }
uint id_index(uint id) { return bitfieldExtract(id, 0, int(ID_PART_SHIFT)); }
uint make_id(uint kind, uint index, uint part) { return kind << ID_KIND_SHIFT | part << ID_PART_SHIFT | index; }

#endif
