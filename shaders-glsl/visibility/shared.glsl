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

uint id_kind(uint id) { return id >> ID_KIND_SHIFT; }
uint id_part(uint id) { return bitfieldExtract(id, int(ID_PART_SHIFT), int(ID_KIND_SHIFT - ID_PART_SHIFT)); }
uint id_index(uint id) { return bitfieldExtract(id, 0, int(ID_PART_SHIFT)); }
uint make_id(uint kind, uint index, uint part) { return kind << ID_KIND_SHIFT | part << ID_PART_SHIFT | index; }

#endif
