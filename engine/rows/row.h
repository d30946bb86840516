/* A row as it passes between memtables, runs and cursors. */
#ifndef OG_ENGINE_ROWS_ROW_H
#define OG_ENGINE_ROWS_ROW_H

#include "index/key.h"
#include "pager/paged_file.h"

/* The first three are stored in data pages. */
typedef enum og_row_kind {
    OG_ROW_VALUE,
    OG_ROW_LARGE,   /* `value` is an extent of one of the files `values` */
    OG_ROW_DELETED, /* a tombstone: it hides the key in older layers */
    OG_ROW_ERASED   /* covered by an erasure in its own layer, so it needs no tombstone */
} og_row_kind;

typedef struct og_value_set og_value_set;

typedef struct og_row {
    og_slice key, value;
    og_row_kind kind;
    uint32_t log_offset; /* from a memtable; see og_row_is_logged() */
    const og_value_set *values;
} og_row;

/* Where a large value lies. Stored as its fields in order. */
typedef struct og_extent {
    uint64_t file_id;
    uint32_t offset, size;
    uint64_t checksum;
} og_extent;

#define OG_EXTENT_BYTES 24
_Static_assert(sizeof(og_extent) == OG_EXTENT_BYTES, "an extent is stored whole");

static inline og_extent og_extent_of(const og_row *row) {
    const uint8_t *at = row->value.data;
    return (og_extent){og_load_u64(at), og_load_u32(at + 8), og_load_u32(at + 12),
                       og_load_u64(at + 16)};
}

static inline void og_extent_store(uint8_t to[OG_EXTENT_BYTES], og_extent extent) {
    og_store_u64(to, extent.file_id);
    og_store_u32(to + 8, extent.offset);
    og_store_u32(to + 12, extent.size);
    og_store_u64(to + 16, extent.checksum);
}

static inline bool og_row_is_live(const og_row *row) {
    return row->kind <= OG_ROW_LARGE;
}

static inline size_t og_row_value_bytes(const og_row *row) {
    return row->kind == OG_ROW_LARGE ? og_extent_of(row).size : row->value.size;
}

/* A memtable remembers where in its log a value of this size lies. No data page could hold it. */
#define OG_MIN_LOGGED_VALUE_BYTES OG_PAGE_PAYLOAD_BYTES

static inline bool og_row_is_logged(const og_row *row) {
    return row->value.size >= OG_MIN_LOGGED_VALUE_BYTES && row->log_offset != 0;
}

/* The keys from `from` up to but without `to`, which may be OG_END. An erasure is a span that was
 * deleted as a whole. */
typedef struct og_span {
    og_slice from, to;
} og_span;

/* Refuses what a caller cannot have meant as a key. */
static inline og_status og_key_check(og_slice key) {
    if (OG_UNLIKELY(key.size > OG_MAX_KEY_BYTES))
        return og_key_is_end(key)
                   ? og_fail(OG_INVALID, "OG_END only bounds a range; it is no key")
                   : og_fail(OG_TOO_BIG, "a key of %zu bytes is over the limit of %d", key.size,
                             OG_MAX_KEY_BYTES);
    if (OG_UNLIKELY(!key.data && key.size > 0))
        return og_fail(OG_INVALID, "a key has a size but its data is NULL");
    return OG_OK;
}

static inline og_status og_bound_check(og_slice bound) {
    return og_key_is_end(bound) ? OG_OK : og_key_check(bound);
}

/* An empty span is no mistake, but a reversed one is. */
static inline og_status og_span_check(og_span span) {
    OG_TRY(og_bound_check(span.from));
    OG_TRY(og_bound_check(span.to));
    if (og_bound_compare(span.from, span.to) > 0)
        return og_fail(OG_INVALID,
                       "the range ends before it begins; for no upper bound pass OG_END");
    return OG_OK;
}

/* A key held by value, with room for writing it eight bytes at a time. It may be OG_END. */
typedef struct og_key_copy {
    size_t size;
    uint8_t bytes[OG_MAX_KEY_BYTES + 16];
} og_key_copy;

static inline og_slice og_key_copy_get(const og_key_copy *copy) {
    return og_slice_of(copy->bytes, copy->size);
}

static inline og_slice og_key_copy_set(og_key_copy *copy, og_slice key) {
    copy->size = key.size;
    if (!og_key_is_end(key) && key.size > 0)
        memmove(copy->bytes, key.data, key.size);
    return og_key_copy_get(copy);
}

#endif
