#include "engine/write/admission.h"

#include "engine/background/flush.h"
#include "engine/background/merge.h"
#include "engine/background/upkeep.h"
#include "engine/memory_shares.h"
#include "engine/run/run_sharing.h"
#include "engine/write/disk_reserve.h"

#include <time.h>

/* Past this many runs writers are slowed, the more so with each further run. */
#define SLOWED_RUNS (OG_CROWDED_RUNS + 8)
#define MAX_RUNS (4 * OG_CROWDED_RUNS)

#define MIN_SORTING_STEP_BYTES (4 * OG_MIB)

#define DELAY_STEP_NS 500000
#define MAX_DELAY_NS 25000000

/* While the last flush is not over, a memtable's last share is given out over this time. */
#define LAST_SHARE 8
#define LAST_SHARE_NS 2000000000

/* Sleeps off what is owed, once that is worth a sleep. A flush's end may cancel the debt. */
static void delay(og_db *db, uint64_t delay_ns, bool until_flushed) {
    db->delay_owed_ns = og_min(db->delay_owed_ns + delay_ns, MAX_DELAY_NS);
    for (; db->delay_owed_ns >= DELAY_STEP_NS; db->delay_owed_ns -= DELAY_STEP_NS)
        if (!until_flushed || atomic_load(&db->is_flush_due))
            nanosleep(&(struct timespec){.tv_nsec = DELAY_STEP_NS}, NULL);
}

static og_status pace_by_merges(og_db *db, size_t bytes) {
    const uint64_t churn_delay = atomic_load(&db->churn.delay_ns_per_kib);
    if (OG_UNLIKELY(churn_delay > 0) && atomic_load(&db->merge_rows) > 0)
        delay(db, bytes * churn_delay / OG_KIB, false);
    const uint32_t runs = atomic_load_explicit(&db->most_runs, memory_order_relaxed);
    if (OG_LIKELY(runs <= SLOWED_RUNS))
        return OG_OK;
    if (runs >= MAX_RUNS)
        return og_merge_await(db, OG_GOAL_DUE);
    delay(db, bytes * (runs - SLOWED_RUNS) * (runs - SLOWED_RUNS) / 8, false);
    return OG_OK;
}

static size_t max_log_bytes(const og_db *db) {
    return og_min(2 * og_memtable_max_bytes(db), og_min(atomic_load(&db->workshop.max_file_bytes),
                                                        atomic_load(&db->churn.max_log_bytes)));
}

/* True once a flush that held this writer up is over: the flusher should not then stand idle. */
static bool pace_by_flush(og_db *db, size_t bytes) {
    if (OG_LIKELY(!atomic_load(&db->is_flush_due)))
        return db->is_held_up;
    const size_t last_share = og_min(db->memtable->limit_bytes, max_log_bytes(db)) / LAST_SHARE;
    if (!db->is_held_up &&
        (db->log.end + last_share > max_log_bytes(db) ||
         !og_memtable_has_room(db->memtable, &(og_write_totals){.bytes = last_share}))) {
        db->is_held_up = true;
        og_upkeep_ask(db, &db->wants_sorting);
    }
    if (db->is_held_up)
        delay(db, bytes * LAST_SHARE_NS / last_share, true);
    return db->is_held_up && !atomic_load(&db->is_flush_due);
}

/* Until a handle's first flush, the other processors have nothing to do. */
static void sort_while_idle(og_db *db, size_t bytes) {
    if (atomic_load(&db->flush_count) > 0 || atomic_load(&db->is_flush_due))
        return;
    /* Short steps leave the flush little to wait for; growing ones keep the segments few. */
    const size_t step = og_max(MIN_SORTING_STEP_BYTES, og_power_of_two(db->log.end) / 8);
    if (db->log.end % step + bytes >= step && og_sharing_thread_count(&db->workshop) > 1)
        og_upkeep_ask(db, &db->wants_sorting);
}

static bool adds_rows(const og_batch *batch) {
    og_decoder decoder = og_decoder_of(og_batch_writes(batch));
    for (og_write write; og_batch_next(&decoder, &write);)
        if (write.kind == OG_ROW_VALUE || write.kind == OG_ROW_LARGE)
            return true;
    return false;
}

static uint64_t version_number(og_db *db) {
    og_version *version = og_db_version(db);
    const uint64_t number = version->number;
    og_version_unref(version);
    return number;
}

/* A flush that failed for want of room is tried again only after a merge, or with more room. */
static void flush_and_merge(og_db *db, og_disk_room room) {
    og_disk_reserve *reserve = &db->reserve;
    for (bool may_help = true; may_help;) {
        const uint64_t number = version_number(db);
        const bool has_failed =
            (number == reserve->futile_version && room.bytes <= reserve->futile_bytes) ||
            og_flush_all(db) == OG_FULL;
        reserve->futile_version = has_failed ? number : 0;
        reserve->futile_bytes = room.bytes;
        (void)og_merge_await(db, OG_GOAL_DUE);
        may_help = has_failed && version_number(db) != number;
    }
}

/* Keeps F1 for a batch or, if that is NULL, for runs that are already written. Before it refuses
 * anything, and before deletes use up the reserve, it sees what merging frees. */
static og_status find_room(og_db *db, const og_batch *batch) {
    const size_t bytes = batch ? batch->totals.bytes : 0;
    og_disk_room room;
    if (og_reserve_renew(db, bytes, &room) == OG_OK)
        return OG_OK;
    const bool only_deletes = batch && !adds_rows(batch);
    if (only_deletes && db->log.end + bytes < room.bytes / 16 && room.bytes > room.floor_bytes)
        return OG_OK;
    /* One merge may follow another, and hold room that it will give back (F3). */
    for (uint64_t number = 0; number != version_number(db);) {
        number = version_number(db);
        flush_and_merge(db, room);
        OG_TRY(og_db_check_writable(db));
        if (og_reserve_renew(db, bytes, &room) == OG_OK)
            return OG_OK;
    }
    if (!only_deletes)
        return og_fail_full(&db->pager.folder);
    if (batch->totals.rows == 0 || room.bytes > room.floor_bytes + bytes)
        return OG_OK;
    return og_fail(OG_FULL,
                   "%s: the disk is too full for these deletes; free some disk space, end old "
                   "snapshots, or delete fewer rows at a time or a whole range",
                   db->pager.folder.path);
}

typedef struct appending {
    og_log *log;
    og_batch *batch;
} appending;

static og_status append(void *context) {
    const appending *work = context;
    return og_log_append(work->log, work->batch->record.data, work->batch->record.size);
}

static og_status append_to_log(og_db *db, og_batch *batch) {
    appending work = {&db->log, batch};
    const og_status status = append(&work);
    return OG_LIKELY(status != OG_FULL) || adds_rows(batch) ? status
                                                            : og_reserve_lend(db, append, &work);
}

static og_status log_batch(og_db *db, og_batch *batch) {
    if (OG_UNLIKELY(pace_by_flush(db, batch->totals.bytes) ||
                    !og_memtable_has_room(db->memtable, &batch->totals) ||
                    db->log.end > max_log_bytes(db))) {
        OG_TRY(og_freeze_memtable(db, &batch->totals));
        OG_TRY(find_room(db, batch)); /* there is now another memtable to flush */
    }
    if (OG_UNLIKELY(og_budget_is_overdrawn(&db->pager.budget)))
        (void)og_flush_await(db); /* which frees a memtable, if one is frozen */
    sort_while_idle(db, batch->record.size);
    OG_TRY(og_memtable_prepare(db->memtable, &batch->totals));
    return append_to_log(db, batch);
}

og_status og_admit_batch(og_db *db, og_batch *batch) {
    OG_TRY(og_db_repair_logs(db));
    OG_TRY(pace_by_merges(db, batch->totals.bytes));
    if (OG_UNLIKELY(!og_reserve_covers(db, batch->record.size)))
        OG_TRY(find_room(db, batch));
    const og_status status = log_batch(db, batch);
    if (OG_LIKELY(status != OG_FULL))
        return status;
    OG_TRY(find_room(db, batch)); /* since the last look, a merge or another program took it */
    return log_batch(db, batch);
}

og_status og_admit_runs(og_db *db) {
    OG_TRY(og_db_repair_logs(db));
    OG_TRY(pace_by_merges(db, 0));
    return find_room(db, NULL);
}
