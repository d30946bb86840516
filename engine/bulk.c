/* Bulk loading, an external sort. Rows fill a private memtable, full memtables become runs that no
 * manifest names, and the commit merges those into one run for each space. Sorted input makes runs
 * that do not overlap, whose files the merge adopts, so it is written only once. */
#include "engine/memory_shares.h"
#include "engine/open.h"
#include "engine/run/run_merge.h"
#include "engine/run/run_sharing.h"
#include "engine/space.h"
#include "engine/write/commit.h"
#include "engine/write/new_runs.h"

#include <stdlib.h>

/* Rows reach the memtable in batches, which lets it prefetch. */
#define BATCH_BYTES (16 * OG_KIB)
#define BUDGET_BYTES_PER_INPUT (128 * OG_KIB)

typedef struct loaded_space {
    char *name;
    og_space_info wanted; /* with that name */
    bool was_packed;
    uint64_t stored_bytes, loaded_bytes;
    og_buffer runs;     /* of og_run pointers, newest first */
    uint64_t run_count; /* ever written from the memtable */
} loaded_space;

struct og_bulk {
    og_db *db;
    bool owns_db;
    og_buffer spaces; /* of loaded_space; the position is the id in the memtable */
    uint32_t current;
    og_write_set pending;
    og_memtable *memtable;
    og_progress progress;
    void *context;
    uint64_t rows_put, rows_done, rows_to_do;
    og_failure failure;
};

static size_t space_count(const og_bulk *bulk) {
    return bulk->spaces.size / sizeof(loaded_space);
}

static loaded_space *space_at(const og_bulk *bulk, size_t position) {
    return (loaded_space *)bulk->spaces.data + position;
}

static size_t run_count(const loaded_space *space) {
    return space->runs.size / sizeof(og_run *);
}

static og_status report(void *context, uint64_t rows) {
    og_bulk *bulk = context;
    bulk->rows_done += rows;
    if (bulk->progress)
        bulk->progress(bulk->context, og_min(bulk->rows_done, bulk->rows_to_do), bulk->rows_to_do);
    return OG_OK;
}

static og_run_writer writer_for(og_bulk *bulk, const loaded_space *space) {
    og_workshop *workshop = &bulk->db->workshop;
    return (og_run_writer){
        .workshop = workshop,
        .file_bytes = og_file_target_bytes(workshop, space->stored_bytes + space->loaded_bytes),
        .has_small_filter = space->loaded_bytes >= space->stored_bytes / 3,
        .is_packed = space->wanted.compression == OG_COMPRESSION_UNSET
                         ? space->was_packed
                         : space->wanted.compression == OG_COMPRESSION_LZ4,
        .report = report,
        .context = bulk};
}

/* Puts `run` in place of the newest `removed`. There is room. */
static void replace_newest(loaded_space *space, size_t removed, og_run *run) {
    og_run **runs = space->runs.data;
    const size_t kept = run_count(space) - removed;
    memmove(runs + 1, runs + removed, kept * sizeof(og_run *));
    runs[0] = run;
    space->runs.size = (kept + 1) * sizeof(og_run *);
}

static og_status merge_newest(og_bulk *bulk, loaded_space *space, size_t count) {
    og_run **runs = space->runs.data;
    og_run_merge merge;
    static const og_sweep sweep = {.takes_any_scrap = true};
    og_run_writer writer = writer_for(bulk, space);
    writer.sweep = &sweep;
    og_status status = og_run_merge_open(&merge, writer, runs, count);
    for (size_t i = 0; i < count; i++) /* so that each file goes as soon as it is used up */
        og_run_unref(runs[i]);
    merge.thread_count = og_divide_up(og_sharing_thread_count(&bulk->db->workshop),
                                      og_max(atomic_load(&bulk->db->pager.budget.load_count), 1));
    while (status == OG_OK && !merge.is_done)
        status = og_run_merge_step(&merge);
    replace_newest(space, count, status == OG_OK ? og_run_ref(merge.runs[0]) : NULL);
    og_run_merge_close(&merge);
    return status;
}

static size_t fan_in(const og_bulk *bulk) {
    return og_min(bulk->db->pager.budget.limit_bytes / BUDGET_BYTES_PER_INPUT, 512);
}

static og_status write_space(og_bulk *bulk, uint32_t position) {
    loaded_space *space = space_at(bulk, position);
    og_run_writer writer = writer_for(bulk, space);
    og_run *run = NULL;
    OG_TRY(og_buffer_reserve(&space->runs, space->runs.size + sizeof(og_run *)));
    OG_TRY(og_memtable_write_run(bulk->memtable, og_memtable_mark(bulk->memtable), position,
                                 &writer, &run));
    if (!run)
        return OG_OK;
    replace_newest(space, 0, run);
    space->loaded_bytes += og_run_whole_bytes(run);
    /* Like the carries of a counter: a full set of runs of one size becomes one of the next. */
    for (uint64_t count = ++space->run_count; count % fan_in(bulk) == 0; count /= fan_in(bulk))
        OG_TRY(merge_newest(bulk, space, fan_in(bulk)));
    return OG_OK;
}

static og_status write_memtable(og_bulk *bulk) {
    for (uint32_t i = 0; bulk->memtable && i < space_count(bulk); i++)
        OG_TRY(write_space(bulk, i));
    og_memtable_unref(bulk->memtable);
    bulk->memtable = NULL;
    return OG_OK;
}

static og_status apply_pending(og_bulk *bulk) {
    og_batch *batch = &bulk->pending.batch;
    size_t expected_keys = 0;
    if (bulk->memtable && (!og_memtable_has_room(bulk->memtable, &batch->totals) ||
                           og_bulk_is_crowded_out(bulk->db, og_memtable_bytes(bulk->memtable)))) {
        expected_keys = atomic_load(&bulk->memtable->key_count);
        OG_TRY(write_memtable(bulk));
    }
    if (!bulk->memtable)
        OG_TRY(og_memtable_new(
            batch->budget,
            og_max(og_bulk_share_bytes(bulk->db), og_memtable_need_bytes(&batch->totals)),
            expected_keys, &bulk->memtable));
    OG_TRY(og_memtable_prepare(bulk->memtable, &batch->totals));
    og_memtable_apply(bulk->memtable, og_batch_writes(batch), 0);
    /* A spilled value's file goes with the pending writes, so its row must be in a run by then. */
    if (bulk->pending.spills)
        OG_TRY(write_memtable(bulk));
    og_write_set_clear(&bulk->pending);
    return OG_OK;
}

static og_status check(const og_bulk *bulk) {
    if (!bulk)
        return og_fail(OG_INVALID, "the bulk load is NULL");
    OG_TRY(og_db_check(bulk->db));
    return OG_LIKELY(bulk->failure.status == OG_OK) ? OG_OK : og_failure_raise(&bulk->failure);
}

static og_status put(og_bulk *bulk, const og_write *write) {
    OG_TRY(og_write_check(write));
    OG_TRY(og_write_set_add(&bulk->pending, write));
    bulk->rows_put++;
    return bulk->pending.batch.totals.bytes >= BATCH_BYTES || bulk->pending.spills
               ? apply_pending(bulk)
               : OG_OK;
}

og_status og_bulk_put(og_bulk *bulk, og_slice key, og_slice value) {
    OG_TRY(check(bulk));
    const og_status status = put(bulk, &(og_write){bulk->current, OG_ROW_VALUE, key, value});
    return OG_LIKELY(status == OG_OK) ? OG_OK : og_failure_keep(&bulk->failure, status);
}

static og_status add_space(og_bulk *bulk, const char *name) {
    og_version *version = og_db_version(bulk->db);
    const og_tree *tree = og_version_find_named(version, name);
    loaded_space space = {.stored_bytes = tree ? tree->bytes : 0,
                          .was_packed = tree && tree->space.compression == OG_COMPRESSION_LZ4};
    og_version_unref(version);
    OG_TRY(og_buffer_reserve(&bulk->spaces, bulk->spaces.size + sizeof space));
    if (!(space.name = strdup(name)))
        return og_fail_memory();
    space.wanted.name = space.name;
    *space_at(bulk, space_count(bulk)) = space;
    bulk->spaces.size += sizeof space;
    return OG_OK;
}

static og_status select_space(og_bulk *bulk, const char *name, const og_space_options *options) {
    og_space_info wanted;
    OG_TRY(og_space_request_check(name, options, &wanted));
    uint32_t position = 0;
    while (position < space_count(bulk) && strcmp(space_at(bulk, position)->name, name) != 0)
        position++;
    if (position == space_count(bulk))
        OG_TRY(add_space(bulk, name));
    loaded_space *space = space_at(bulk, position);
    space->wanted = og_space_with_options(space->wanted, wanted);
    bulk->current = position;
    return OG_OK;
}

og_status og_bulk_space(og_bulk *bulk, const char *name, const og_space_options *options) {
    OG_TRY(check(bulk));
    return og_failure_keep(&bulk->failure, select_space(bulk, name, options));
}

og_status og_bulk_begin(og_db *db, og_bulk **bulk) {
    if (!bulk)
        return og_fail(OG_INVALID, "og_bulk_begin() has nowhere to put the load");
    *bulk = NULL;
    OG_TRY(og_db_check_writable(db));
    og_bulk *made = calloc(1, sizeof *made);
    if (!made)
        return og_fail_memory();
    made->db = db;
    og_write_set_init(&made->pending, &db->workshop);
    atomic_fetch_add(&db->open_count, 1);
    atomic_fetch_add(&db->pager.budget.load_count, 1);
    const og_status status = add_space(made, "");
    if (status == OG_OK)
        *bulk = made;
    else
        og_bulk_abort(made);
    return status;
}

og_status og_bulk_begin_apart(const char *dir, const og_options *options, og_bulk **bulk) {
    og_db *db = NULL;
    if (bulk)
        *bulk = NULL;
    OG_TRY(og_open_new(dir, options, &db));
    const og_status status = og_bulk_begin(db, bulk);
    if (status == OG_OK)
        (*bulk)->owns_db = true;
    else
        og_close_and_remove(db);
    return status;
}

static og_status finish_space(og_bulk *bulk, loaded_space *space) {
    while (run_count(space) > 1) /* the first merge is the short one, of the newest and smallest */
        OG_TRY(merge_newest(bulk, space, (run_count(space) - 2) % (fan_in(bulk) - 1) + 2));
    if (run_count(space) == 0)
        return OG_OK;
    og_version *version = og_db_version(bulk->db);
    const og_status status =
        og_run_weigh(bulk->db, og_version_find_named(version, space->name), space->runs.data);
    og_version_unref(version);
    return status;
}

static og_status add_runs(void *context, og_version *draft) {
    const og_bulk *bulk = context;
    for (size_t i = 0; i < space_count(bulk); i++) {
        const loaded_space *space = space_at(bulk, i);
        og_run *const *runs = space->runs.data;
        OG_TRY(og_version_add(draft, space->wanted, runs && run_count(space) > 0 ? runs[0] : NULL));
    }
    return OG_OK;
}

static og_status commit(og_bulk *bulk, og_progress progress, void *context) {
    OG_TRY(check(bulk));
    OG_TRY(apply_pending(bulk));
    const uint64_t unwritten = bulk->memtable ? atomic_load(&bulk->memtable->key_count) : 0;
    bulk->rows_to_do = unwritten + (bulk->rows_done > 0 ? bulk->rows_put : 0);
    bulk->rows_done = 0;
    bulk->progress = progress;
    bulk->context = context;
    OG_TRY(write_memtable(bulk));
    for (size_t i = 0; i < space_count(bulk); i++)
        OG_TRY(finish_space(bulk, space_at(bulk, i)));

    og_db *db = bulk->db;
    pthread_mutex_lock(&db->write_mutex);
    const og_status status = og_commit_change(db, (og_change){.edit = add_runs, .context = bulk});
    pthread_mutex_unlock(&db->write_mutex);
    return status == OG_OK ? report(bulk, bulk->rows_to_do) : status;
}

static og_status end(og_bulk *bulk, bool is_committed) {
    if (!bulk || bulk->db->lock.is_inherited)
        return OG_OK;
    og_db *db = bulk->db;
    const bool owns_db = bulk->owns_db;
    og_memtable_unref(bulk->memtable);
    og_write_set_free(&bulk->pending);
    for (size_t i = 0; i < space_count(bulk); i++) {
        loaded_space *space = space_at(bulk, i);
        for (size_t run = 0; run < run_count(space); run++)
            og_run_unref(((og_run **)space->runs.data)[run]);
        og_buffer_free(&space->runs);
        free(space->name);
    }
    og_buffer_free(&bulk->spaces);
    free(bulk);
    atomic_fetch_sub(&db->pager.budget.load_count, 1);
    atomic_fetch_sub(&db->open_count, 1);
    if (owns_db && !is_committed)
        og_close_and_remove(db);
    return owns_db && is_committed ? og_close(db) : OG_OK;
}

og_status og_bulk_commit(og_bulk *bulk, og_progress progress, void *context) {
    const og_status status = commit(bulk, progress, context);
    const og_status ended = end(bulk, status == OG_OK);
    return status != OG_OK ? status : ended;
}

void og_bulk_abort(og_bulk *bulk) {
    (void)end(bulk, false);
}
