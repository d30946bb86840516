#include "engine/write/write_set.h"

#include "engine/run/value_writer.h"

#include <stdlib.h>

/* A value goes straight to a file if it is over this share of the budget. */
#define SPILL_SHARE 16
#define MAX_UNSPILLED_BYTES (16 * OG_MIB)
#define MAX_KEPT_BYTES (256 * OG_KIB)
#define MIN_INDEX_BYTES (2 * OG_KIB)

struct og_spill {
    og_spill *next;
    og_value_set values; /* of one file */
};

void og_write_set_init(og_write_set *writes, og_workshop *workshop) {
    *writes = (og_write_set){.batch.budget = &workshop->pager->budget, .workshop = workshop};
}

void og_write_set_drop_index(og_write_set *writes) {
    og_memtable_unref(writes->index);
    writes->index = NULL;
}

/* malloc() keeps what is freed, in an arena for each thread, where the budget cannot see it. */
static void discard_if_large(const og_buffer *record) {
    if (record->capacity > MAX_KEPT_BYTES)
        og_region_discard(record->data, record->capacity);
}

void og_write_set_clear(og_write_set *writes) {
    while (writes->spills) {
        og_spill *spill = writes->spills;
        writes->spills = spill->next;
        og_value_set_free(&spill->values);
        free(spill);
    }
    og_write_set_drop_index(writes);
    writes->has_named_spaces = false;
    og_batch_clear(&writes->batch);
    discard_if_large(&writes->batch.record);
}

void og_write_set_free(og_write_set *writes) {
    og_write_set_clear(writes);
    og_batch_free(&writes->batch);
}

og_status og_write_check(const og_write *write) {
    OG_TRY(og_key_check(write->key));
    if (write->kind == OG_ROW_ERASED)
        return og_key_check(write->value);
    if (OG_UNLIKELY(write->value.size > OG_MAX_VALUE_BYTES))
        return og_fail(OG_TOO_BIG, "a value of %zu bytes is over the limit of 1 GiB",
                       write->value.size);
    if (OG_UNLIKELY(!write->value.data && write->value.size > 0))
        return og_fail(OG_INVALID, "a value has a size but its data is NULL");
    return OG_OK;
}

static og_status add_spilled(og_write_set *writes, const og_write *write) {
    og_spill *spill = calloc(1, sizeof *spill);
    if (!spill)
        return og_fail_memory();
    spill->next = writes->spills;
    writes->spills = spill;

    og_value_writer writer = {.workshop = writes->workshop};
    og_extent extent;
    og_status status = og_value_writer_add(&writer, &(og_row){.value = write->value}, &extent);
    if (status == OG_OK)
        status = og_value_writer_finish(&writer, &spill->values);
    og_value_writer_close(&writer);
    OG_TRY(status);
    og_spilled_value spilled = {.values = &spill->values};
    og_extent_store(spilled.extent, extent);
    return og_batch_add(
        &writes->batch,
        &(og_write){write->space, OG_ROW_LARGE, write->key, {&spilled, sizeof spilled}});
}

og_status og_write_set_add(og_write_set *writes, const og_write *write) {
    writes->has_named_spaces |= write->space != 0;
    if (OG_UNLIKELY(write->value.size >
                    og_min(writes->batch.budget->limit_bytes / SPILL_SHARE, MAX_UNSPILLED_BYTES)))
        return add_spilled(writes, write);
    return og_batch_add(&writes->batch, write);
}

og_status og_write_set_index(og_write_set *writes, og_memtable **index) {
    const og_write_totals all = writes->batch.totals;
    og_write_totals rest = {all.rows - writes->indexed.rows,
                            all.erasures - writes->indexed.erasures,
                            all.bytes - writes->indexed.bytes};
    /* Cursors may be reading the old index, so a full one is replaced rather than grown. */
    if (!writes->index || !og_memtable_has_room(writes->index, &rest)) {
        og_write_set_drop_index(writes);
        const size_t limit =
            og_clamp(2 * og_memtable_need_bytes(&all), MIN_INDEX_BYTES, UINT32_MAX);
        OG_TRY(og_memtable_new(writes->batch.budget, limit, all.rows, &writes->index));
        writes->indexed = (og_write_totals){0};
        rest = all;
    }
    if (rest.bytes > 0) {
        const og_slice bytes = og_batch_writes(&writes->batch);
        OG_TRY(og_memtable_prepare(writes->index, &rest));
        og_memtable_apply(
            writes->index,
            og_slice_of((const uint8_t *)bytes.data + writes->indexed.bytes, rest.bytes), 0);
        writes->indexed = all;
    }
    *index = writes->index;
    return OG_OK;
}
