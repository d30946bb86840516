/* Writes in order, encoded as the log stores them. Each is
 *
 *     | space * 4 + kind | key size | value size | key | value |      the numbers as varints
 */
#ifndef OG_ENGINE_LOG_BATCH_H
#define OG_ENGINE_LOG_BATCH_H

#include "engine/codec.h"
#include "engine/log/log.h"
#include "engine/rows/row.h"

/* By its kind: a put; a put whose value is an og_spilled_value, which is never logged; a delete; or
 * the erasure of the keys from `key` to `value`, where an empty value stands for OG_END. */
typedef struct og_write {
    uint32_t space;
    og_row_kind kind;
    og_slice key, value;
} og_write;

typedef struct og_spilled_value {
    uint8_t extent[OG_EXTENT_BYTES];
    const og_value_set *values;
} og_spilled_value;

static inline og_write og_write_of_span(uint32_t space, og_span span) {
    return (og_write){space, OG_ROW_ERASED, span.from,
                      og_key_is_end(span.to) ? og_slice_of(NULL, 0) : span.to};
}

static inline og_span og_write_span(const og_write *write) {
    return (og_span){write->key, write->value.size == 0 ? OG_END : write->value};
}

/* Enough to know the room that writes will take in a memtable. */
typedef struct og_write_totals {
    size_t rows, erasures, bytes;
} og_write_totals;

/* A zeroed batch with a budget is empty. */
typedef struct og_batch {
    og_buffer record; /* starts with room for the log's header */
    og_write_totals totals;
    og_budget *budget;
} og_batch;

static inline og_slice og_batch_writes(const og_batch *batch) {
    return batch->totals.bytes == 0
               ? og_slice_of(NULL, 0)
               : og_slice_of((const uint8_t *)batch->record.data + OG_RECORD_HEADER_BYTES,
                             batch->totals.bytes);
}

og_status og_batch_add(og_batch *batch, const og_write *write);
og_status og_batch_add_all(og_batch *batch, const og_batch *more);

/* Keeps the memory. */
static inline void og_batch_clear(og_batch *batch) {
    batch->totals = (og_write_totals){0};
    batch->record.size = 0;
}

/* Drops what was added since it had these totals. */
static inline void og_batch_cut_back(og_batch *batch, og_write_totals totals) {
    batch->totals = totals;
    batch->record.size = OG_RECORD_HEADER_BYTES + totals.bytes;
}

void og_batch_free(og_batch *batch);

/* False at the end, or with `decoder->failed` at bytes that are no write. */
static inline bool og_batch_next(og_decoder *decoder, og_write *write) {
    if (decoder->left == 0)
        return false;
    const uint64_t tag = og_decode_number(decoder, (uint64_t)UINT32_MAX * 4 + 3);
    const size_t key_bytes = og_decode_number(decoder, OG_MAX_KEY_BYTES + 1);
    const size_t value_bytes = og_decode_number(decoder, OG_MAX_VALUE_BYTES);
    write->space = (uint32_t)(tag / 4);
    write->kind = (og_row_kind)(tag % 4);
    write->key = og_decode_raw(decoder, key_bytes);
    write->value = og_decode_raw(decoder, value_bytes);
    return !decoder->failed;
}

/* Totals writes that were read from a log. False if they could not have been logged. */
bool og_batch_verify(og_slice writes, og_write_totals *totals);

#endif
