/* Opening and closing a store, and the calls that act on it as a whole. */
#include "engine/open.h"

#include "engine/background/flush.h"
#include "engine/background/merge.h"
#include "engine/background/upkeep.h"
#include "engine/format.h"
#include "engine/memory_shares.h"
#include "engine/options.h"
#include "engine/recovery.h"
#include "engine/space.h"
#include "engine/store_folder.h"
#include "engine/txn.h"
#include "engine/write/commit.h"
#include "engine/write/disk_reserve.h"
#include "pager/machine.h"

#include <stdlib.h>

#define MAX_DEFAULT_READER_BYTES (256 * OG_MIB)

/* Replaying this much takes a few milliseconds, so a close leaves it in the log. */
#define MAX_LOG_AT_CLOSE_BYTES (512 * OG_KIB)

const char *og_library_version(void) {
    return OGIVE_VERSION;
}

static og_status settle_options(og_options *options, const og_options *given) {
    OG_TRY(og_options_copy(options, sizeof *options, given));
    if (options->memory_bytes == 0) {
        const size_t quarter = og_max(og_machine_memory_bytes() / 4, OG_MIN_MEMORY_BYTES);
        options->memory_bytes =
            options->read_only ? og_min(quarter, MAX_DEFAULT_READER_BYTES) : quarter;
    }
    if (options->memory_bytes < OG_MIN_MEMORY_BYTES)
        return og_fail(OG_INVALID,
                       "a memory budget of %zu bytes is too small; give it at least 2 MiB",
                       options->memory_bytes);
    options->memory_bytes = og_min(options->memory_bytes, (size_t)1 << 42);
    return OG_OK;
}

static void init_db(og_db *db) {
    db->main_space.db = db;
    db->churn.max_log_bytes = UINT64_MAX;
    db->workshop.pager = &db->pager;
    db->pager.budget.reclaim = og_reclaim_memory;
    db->pager.budget.reclaim_context = db;
    atomic_store(&db->pager.folder.direct_io, db->options.direct_io);
    og_row_cache_init(&db->caches.rows, &db->pager, false);
    og_row_cache_init(&db->caches.values, &db->pager, true);
    db->queue = (og_commit_queue){.mutex = PTHREAD_MUTEX_INITIALIZER,
                                  .progressed = PTHREAD_COND_INITIALIZER};
    db->reserve.mutex = db->write_mutex = db->collect_mutex = db->install_mutex = db->log_mutex =
        db->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    db->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    og_worker_init(&db->flusher, "ogive-flush", og_flush_work, db);
    og_worker_init(&db->merger, "ogive-merge", og_merge_work, db);
    og_worker_init(&db->keeper, "ogive-keep", og_upkeep_work, db);
}

static void stop_workers(og_db *db) {
    og_worker_stop(&db->keeper);
    og_worker_stop(&db->flusher);
    og_worker_stop(&db->merger);
}

static void free_db(og_db *db) {
    og_txn_free_spare(db);
    og_view_unref(atomic_load(&db->view));
    og_obsolete_forget(db);
    og_log_close(&db->log);
    og_log_close(&db->previous_log);
    og_log_close(&db->spare_log);
    og_spaces_free(db);
    og_row_cache_destroy(&db->caches.rows);
    og_row_cache_destroy(&db->caches.values);
    og_store_lock_close(&db->lock);
    og_pager_close(&db->pager);
    free(db);
}

static og_status create_if_still_absent(og_folder *folder, bool *is_new) {
    const og_status found = og_store_identify(folder);
    *is_new = found == OG_NOT_FOUND;
    if (!*is_new)
        return found;
    og_version *draft = NULL;
    OG_TRY(og_version_new(NULL, &draft));
    const og_status status = og_store_create(folder, draft);
    og_version_unref(draft);
    return status;
}

static og_status start_writer(og_db *db, bool exists) {
    bool is_new = false;
    if (!exists)
        OG_TRY(create_if_still_absent(&db->pager.folder, &is_new));
    OG_TRY(og_recover_writer(db, is_new));
    if (og_obsolete_collect(db))
        (void)og_worker_wake(&db->keeper);
    if (!db->reserve.was_found)
        og_reserve_restore(db);
    if (og_memtable_frees_much(db->memtable))
        og_upkeep_ask(db, &db->is_watching_deletes);
    if (db->is_flush_due)
        (void)og_worker_wake(&db->flusher);
    else if (atomic_load(&db->most_runs) > 1)
        (void)og_worker_wake(&db->merger);
    return OG_OK;
}

static og_status start(og_db *db, bool may_create, bool must_create) {
    og_folder *folder = &db->pager.folder;
    if (must_create) {
        OG_TRY(og_store_claim_new(folder, &db->lock));
        return start_writer(db, false);
    }
    const og_status found = og_store_identify(folder);
    if (found != OG_OK && !(found == OG_NOT_FOUND && may_create))
        return found;
    OG_TRY(og_store_lock_open(&db->lock, folder, !db->options.read_only));
    return db->options.read_only ? og_recover_reader(db) : start_writer(db, found == OG_OK);
}

static og_status open_db(const og_file_ops *ops, const char *dir, const og_options *options,
                         bool must_create, og_db **db) {
    if (db)
        *db = NULL;
    if (!db || !dir || !*dir)
        return og_fail(OG_INVALID, "og_open() needs a folder's path and a place for the handle");
    og_options settled;
    OG_TRY(settle_options(&settled, options));
    og_db *made = aligned_alloc(_Alignof(og_db), sizeof *made);
    if (!made)
        return og_fail_memory();
    memset(made, 0, sizeof *made);
    made->options = settled;
    const bool may_create = !settled.read_only && !settled.must_exist;
    og_status status =
        must_create && !may_create
            ? og_fail(OG_INVALID, "%s: read_only and must_exist forbid creating it", dir)
            : og_pager_open(&made->pager, ops, dir, may_create, settled.memory_bytes);
    if (status != OG_OK) {
        free(made);
        return status;
    }
    init_db(made);
    status = start(made, may_create, must_create);
    if (status == OG_OK)
        *db = made;
    else
        free_db(made);
    return status;
}

og_status og_open_with(const og_file_ops *ops, const char *dir, const og_options *options,
                       og_db **db) {
    return open_db(ops, dir, options, false, db);
}

og_status og_open_new(const char *dir, const og_options *options, og_db **db) {
    return open_db(&og_system_file_ops, dir, options, true, db);
}

void og_close_and_remove(og_db *db) {
    og_failure earlier; /* the reason for it */
    og_failure_keep(&earlier, OG_IO);
    stop_workers(db);
    if (og_store_remove_files(&db->pager.folder) == OG_OK && db->pager.folder.is_new)
        og_folder_remove_if_empty(&db->pager.folder);
    free_db(db);
    og_failure_raise(&earlier);
}

og_status og_open(const char *dir, const og_options *options, og_db **db) {
    return og_open_with(&og_system_file_ops, dir, options, db);
}

/* Runs `action` as the store's writer. */
static og_status as_writer(og_db *db, og_status (*action)(og_db *db)) {
    pthread_mutex_lock(&db->write_mutex);
    og_status status = db->options.read_only ? OG_OK : og_db_repair_logs(db);
    if (status == OG_OK)
        status = action(db);
    pthread_mutex_unlock(&db->write_mutex);
    return status;
}

og_status og_refresh(og_db *db) {
    OG_TRY(og_db_check(db));
    return db->options.read_only ? as_writer(db, og_recover_reader) : OG_OK;
}

og_status og_sync(og_db *db) {
    OG_TRY(og_db_check(db));
    return db->options.read_only ? OG_OK : as_writer(db, og_sync_logs);
}

/* Runs are durable, so the log needs its sync only if they cannot be written. */
static og_status flush_or_sync(og_db *db) {
    og_failure flushed;
    if (og_failure_keep(&flushed, og_flush_all(db)) != OG_OK)
        OG_TRY(og_sync_logs(db));
    return og_failure_raise(&flushed);
}

static og_status flush_and_merge(og_db *db, og_merge_goal goal) {
    OG_TRY(og_db_check_writable(db));
    OG_TRY(as_writer(db, flush_or_sync));
    return og_merge_await(db, goal);
}

og_status og_flush(og_db *db) {
    return flush_and_merge(db, OG_GOAL_SETTLE);
}

og_status og_compact(og_db *db) {
    return flush_and_merge(db, OG_GOAL_COMPACT);
}

static og_status mark_log_end(void *context, og_version *draft) {
    const og_log *log = context;
    if (draft->log.number == log->number)
        draft->log.synced = log->end;
    return OG_OK;
}

/* Once the log is synced nothing can be lost, so a full disk is no reason for a close to fail. */
static og_status finish_writing(og_db *db) {
    const bool flushes =
        db->log.end > MAX_LOG_AT_CLOSE_BYTES || og_memtable_frees_much(db->memtable);
    og_failure flushed;
    og_failure_keep(&flushed, flushes ? og_flush_all(db) : og_flush_await(db));
    if (flushed.status != OG_OK || !og_log_is_empty(&db->log))
        OG_TRY(og_sync_logs(db));
    og_log_trim(&db->log);
    const og_change mark = {.edit = mark_log_end, .context = &db->log};
    const og_status marked = db->has_unmarked_log ? og_install_borrowing(db, mark) : OG_OK;
    const og_status status = marked != OG_OK ? marked : og_failure_raise(&flushed);
    return status == OG_FULL ? OG_OK : status;
}

og_status og_close(og_db *db) {
    if (!db || db->lock.is_inherited)
        return OG_OK;
    const size_t open_count = atomic_load(&db->open_count);
    if (open_count > 0)
        return og_fail(
            OG_BUSY,
            "%s: %zu cursors, transactions, loans or bulk loads are still open; end them first",
            db->pager.folder.path, open_count);
    og_worker_stop(&db->keeper);
    og_failure result;
    og_failure_keep(&result, db->options.read_only ? OG_OK : as_writer(db, finish_writing));
    stop_workers(db);
    if (result.status == OG_OK && db->merge_failure.status != OG_FULL)
        result = db->merge_failure;
    (void)og_obsolete_collect(db);
    if (db->has_installed) /* for the next handle's deletes */
        og_reserve_restore(db);
    free_db(db);
    return og_failure_raise(&result);
}
