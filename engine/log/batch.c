#include "engine/log/batch.h"

static og_status grow(og_batch *batch, size_t size) {
    const size_t before = batch->record.capacity;
    OG_TRY(og_buffer_reserve(&batch->record, og_max(size, 256)));
    og_budget_charge(batch->budget, batch->record.capacity - before);
    return OG_OK;
}

static inline og_status make_room(og_batch *batch, size_t bytes, uint8_t **at) {
    const size_t used = OG_RECORD_HEADER_BYTES + batch->totals.bytes;
    if (OG_UNLIKELY(used + bytes > batch->record.capacity))
        OG_TRY(grow(batch, used + bytes));
    *at = (uint8_t *)batch->record.data + used;
    return OG_OK;
}

static void end_at(og_batch *batch, const uint8_t *end) {
    batch->record.size = (size_t)(end - (const uint8_t *)batch->record.data);
    batch->totals.bytes = batch->record.size - OG_RECORD_HEADER_BYTES;
}

og_status og_batch_add(og_batch *batch, const og_write *write) {
    uint8_t *at = NULL;
    OG_TRY(make_room(batch, 3 * OG_MAX_VARINT_BYTES + write->key.size + write->value.size, &at));
    at = og_varint_store(at, (uint64_t)write->space * 4 + write->kind);
    at = og_varint_store(at, write->key.size);
    at = og_varint_store(at, write->value.size);
    og_copy(at, write->key.data, write->key.size);
    og_copy(at + write->key.size, write->value.data, write->value.size);
    end_at(batch, at + write->key.size + write->value.size);
    ++*(write->kind == OG_ROW_ERASED ? &batch->totals.erasures : &batch->totals.rows);
    return OG_OK;
}

og_status og_batch_add_all(og_batch *batch, const og_batch *more) {
    const og_slice writes = og_batch_writes(more);
    uint8_t *at = NULL;
    OG_TRY(make_room(batch, writes.size, &at));
    og_copy(at, writes.data, writes.size);
    end_at(batch, at + writes.size);
    batch->totals.rows += more->totals.rows;
    batch->totals.erasures += more->totals.erasures;
    return OG_OK;
}

void og_batch_free(og_batch *batch) {
    if (batch->record.capacity > 0)
        og_budget_release(batch->budget, batch->record.capacity);
    og_buffer_free(&batch->record);
    og_batch_clear(batch);
}

static bool can_be_logged(const og_write *write) {
    if (write->key.size > OG_MAX_KEY_BYTES)
        return false;
    if (write->kind == OG_ROW_ERASED)
        return write->value.size <= OG_MAX_KEY_BYTES &&
               og_bound_compare(write->key, og_write_span(write).to) < 0;
    return write->kind == OG_ROW_VALUE || (write->kind == OG_ROW_DELETED && write->value.size == 0);
}

bool og_batch_verify(og_slice writes, og_write_totals *totals) {
    *totals = (og_write_totals){.bytes = writes.size};
    og_decoder decoder = og_decoder_of(writes);
    for (og_write write; og_batch_next(&decoder, &write);) {
        if (!can_be_logged(&write))
            return false;
        ++*(write.kind == OG_ROW_ERASED ? &totals->erasures : &totals->rows);
    }
    return !decoder.failed;
}
