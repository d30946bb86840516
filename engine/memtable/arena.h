/* A memtable's records, end to end in the order of their writing. A record's offset is also its
 * time, so a snapshot is just a mark: it sees the records below it.
 *
 *     | header | key | value |    a key's first record; `link` is its newest record
 *     | header | value |          a later one; `link` is the one before
 *
 * A value of OG_MIN_LOGGED_VALUE_BYTES or more is followed by its offset in the log, or 0.
 */
#ifndef OG_ENGINE_MEMTABLE_ARENA_H
#define OG_ENGINE_MEMTABLE_ARENA_H

#include "engine/rows/row.h"

/* Offset 0 means no record. */
#define OG_EMPTY_MARK ((uint32_t)sizeof(og_record))

typedef enum og_record_role {
    OG_RECORD_FIRST,
    OG_RECORD_LATER,
    OG_RECORD_OTHER /* part of an erasure */
} og_record_role;

typedef struct og_record {
    _Atomic uint32_t link;
    uint32_t space;
    uint32_t value_bytes;
    uint16_t key_bytes;
    uint8_t kind, role;
} og_record;

typedef struct og_arena {
    og_region memory;
    uint32_t end; /* the writer's */
} og_arena;

static inline og_record *og_arena_at(const og_arena *arena, uint32_t offset) {
    return (og_record *)((uint8_t *)arena->memory.data + offset);
}

static inline og_slice og_record_key(const og_record *record) {
    return og_slice_of(record + 1, record->key_bytes);
}

static inline void *og_record_value(og_record *record) {
    return (uint8_t *)(record + 1) + record->key_bytes;
}

static inline bool og_record_has_log_offset(const og_record *record) {
    return OG_UNLIKELY(record->value_bytes >= OG_MIN_LOGGED_VALUE_BYTES);
}

static inline uint32_t og_record_bytes(const og_record *record) {
    const size_t trailer = og_record_has_log_offset(record) ? sizeof(uint32_t) : 0;
    return (uint32_t)og_round_up(sizeof *record + record->key_bytes + record->value_bytes + trailer,
                                 _Alignof(og_record));
}

/* The caller has made sure of the room, and fills in the value. */
static inline uint32_t og_arena_add(og_arena *arena, og_record_role role, uint32_t space,
                                    og_slice key, size_t value_bytes) {
    const uint32_t offset = arena->end;
    og_record *record = og_arena_at(arena, offset);
    record->space = space;
    record->value_bytes = (uint32_t)value_bytes;
    record->key_bytes = (uint16_t)key.size;
    record->role = (uint8_t)role;
    og_copy(record + 1, key.data, key.size);
    arena->end += og_record_bytes(record);
    return offset;
}

/* Spaces in order of their ids, and keys in order within each. Either key may be OG_END. */
static inline int og_place_compare(uint32_t a_space, og_slice a, uint32_t b_space, og_slice b) {
    return a_space != b_space ? (a_space < b_space ? -1 : 1) : og_bound_compare(a, b);
}

#endif
