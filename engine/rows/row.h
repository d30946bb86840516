/* A row as it passes between memtables, runs and cursors. */
#ifndef OG_ENGINE_ROWS_ROW_H
#define OG_ENGINE_ROWS_ROW_H

#include "index/key.h"
#include "pager/paged_file.h"

/* The first three are stored in data pages. */
typedef enum og_row_kind {
    OG_ROW_VALUE,
    OG_ROW_LARGE,   /* `value` is an extent of the file `values` */
    OG_ROW_DELETED, /* a tombstone: it hides the key in older layers */
    OG_ROW_ERASED   /* covered by an erasure in its own layer, so it needs no tombstone */
} og_row_kind;

typedef struct og_row {
    og_slice key, value;
    og_row_kind kind;
    og_paged_file *values;
} og_row;

/* | offset in the value file's payload: u64 | size: u32 | */
#define OG_EXTENT_BYTES 12

static inline bool og_row_is_live(const og_row *row) {
    return row->kind <= OG_ROW_LARGE;
}

static inline size_t og_row_value_bytes(const og_row *row) {
    return row->kind == OG_ROW_LARGE ? og_load_u32((const uint8_t *)row->value.data + 8)
                                     : row->value.size;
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
