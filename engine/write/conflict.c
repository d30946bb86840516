#include "engine/write/conflict.h"

#include "engine/memtable/memtable_source.h"
#include "engine/read/find.h"
#include "engine/run/value_file.h"

#define READ_SETS_SHARE 8

static void free_list(og_read_set *reads) {
    if (reads->batch.record.capacity > 0)
        atomic_fetch_sub(reads->all_bytes, reads->batch.record.capacity);
    og_batch_free(&reads->batch);
}

void og_read_set_clear(og_read_set *reads) {
    og_view_unref(reads->snapshot.view);
    reads->snapshot.view = NULL;
    reads->is_everything = false;
    free_list(reads);
}

static void add(og_read_set *reads, const og_write *read) {
    og_batch *batch = &reads->batch;
    const size_t capacity = batch->record.capacity;
    if (reads->is_everything)
        return;
    reads->is_everything = og_batch_add(batch, read) != OG_OK;
    const size_t added = batch->record.capacity - capacity;
    /* A short list is always kept, so that one greedy transaction does not make all others
     * conflict. */
    if (added > 0 && atomic_fetch_add(reads->all_bytes, added) + added >
                         batch->budget->limit_bytes / READ_SETS_SHARE)
        reads->is_everything |= batch->record.capacity > OG_PAGE_BYTES;
    if (reads->is_everything)
        free_list(reads);
}

void og_read_set_add_key(og_read_set *reads, uint32_t space_id, og_slice key) {
    add(reads, &(og_write){.space = space_id, .kind = OG_ROW_DELETED, .key = key});
}

void og_read_set_add_keys(og_read_set *reads, uint32_t space_id, og_slice first, og_slice last) {
    og_key_copy after;
    og_key_copy_set(&after, last);
    if (!og_key_is_end(last))
        after.bytes[after.size++] = 0;
    if (!og_key_is_end(first))
        add(reads,
            (og_write[]){og_write_of_span(space_id, (og_span){first, og_key_copy_get(&after)})});
}

og_status og_read_set_is_touched(const og_read_set *reads, og_memtable *memtable, uint32_t since,
                                 bool *touched) {
    const uint32_t mark = og_memtable_mark(memtable);
    *touched = reads->is_everything && mark > since;
    og_decoder decoder = og_decoder_of(og_batch_writes(&reads->batch));
    for (og_write read; mark > since && !*touched && og_batch_next(&decoder, &read);) {
        og_row row;
        if (read.kind == OG_ROW_ERASED)
            OG_TRY(og_memtable_touches(memtable, since, read.space, og_write_span(&read), touched));
        else
            *touched = og_memtable_find(memtable, mark, read.space, read.key, og_key_hash(read.key),
                                        &row) >= since;
    }
    return OG_OK;
}

/* One of two snapshots, read again. */
typedef struct side {
    og_snapshot snapshot;
    og_merger merger;
    og_buffer value;
} side;

static og_status fail_conflict(void) {
    return og_fail(OG_CONFLICT, "another commit changed what this transaction read; run it again");
}

static og_status compare_key(side sides[2], const og_write *read, og_caches *caches) {
    og_status found[2];
    for (size_t i = 0; i < 2; i++) {
        og_lookup lookup;
        og_lookup_init(&lookup, read->key, &sides[i].value, false);
        found[i] = og_lookup_run(caches, &lookup, sides[i].snapshot, read->space);
        if (found[i] != OG_OK && found[i] != OG_NOT_FOUND)
            return found[i];
    }
    return found[0] == found[1] &&
                   (found[0] != OG_OK || og_key_equal(og_buffer_slice(&sides[0].value),
                                                      og_buffer_slice(&sides[1].value)))
               ? OG_OK
               : fail_conflict();
}

/* The side's live row before `end`, or NULL, and its value. */
static og_status current_row(side *at, og_slice end, const og_row **row, og_slice *value) {
    OG_TRY(og_merger_skip_dead(&at->merger));
    const og_source *top = at->merger.top;
    *row = top && og_bound_compare(top->row.key, end) < 0 ? &top->row : NULL;
    return *row ? og_row_value(*row, &at->value, value) : OG_OK;
}

static og_status compare_span(side sides[2], const og_write *read) {
    const og_span span = og_write_span(read);
    for (side *at = sides; at < sides + 2; at++) {
        og_merger_close(&at->merger);
        OG_TRY(og_snapshot_add_sources(at->snapshot, read->space, &at->merger));
        OG_TRY(og_merger_seek(&at->merger, (og_target){span.from, OG_FORWARD, true}));
    }
    for (;;) {
        const og_row *rows[2];
        og_slice values[2];
        for (size_t i = 0; i < 2; i++)
            OG_TRY(current_row(&sides[i], span.to, &rows[i], &values[i]));
        if (!rows[0] || !rows[1])
            return rows[0] == rows[1] ? OG_OK : fail_conflict();
        if (!og_key_equal(rows[0]->key, rows[1]->key) || !og_key_equal(values[0], values[1]))
            return fail_conflict();
        for (size_t i = 0; i < 2; i++)
            OG_TRY(og_merger_step(&sides[i].merger));
    }
}

/* Runs do not record when a row was written, so past a flush the reads are simply made again. */
static og_status compare_snapshots(const og_read_set *reads, og_snapshot now, og_caches *caches) {
    side sides[2] = {{.snapshot = reads->snapshot}, {.snapshot = now}};
    og_status status = reads->is_everything ? fail_conflict() : OG_OK;
    og_decoder decoder = og_decoder_of(og_batch_writes(&reads->batch));
    for (og_write read; status == OG_OK && og_batch_next(&decoder, &read);) {
        if (!og_version_tree(now.view->version, read.space))
            status = fail_conflict();
        else
            status = read.kind == OG_ROW_ERASED ? compare_span(sides, &read)
                                                : compare_key(sides, &read, caches);
    }
    for (side *at = sides; at < sides + 2; at++) {
        og_merger_close(&at->merger);
        og_buffer_free(&at->value);
    }
    return status;
}

og_status og_read_set_validate(const og_read_set *reads, og_snapshot now, og_caches *caches) {
    const og_view *then = reads->snapshot.view;
    if (og_read_set_is_empty(reads))
        return OG_OK;
    if (then->memtables[0] != now.view->memtables[0] ||
        then->bypass_count != now.view->bypass_count)
        return compare_snapshots(reads, now, caches);
    bool touched = false;
    OG_TRY(og_read_set_is_touched(reads, then->memtables[0], reads->snapshot.mark, &touched));
    return touched ? fail_conflict() : OG_OK;
}
