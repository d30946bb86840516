/* An open store. Readers touch only the first few fields, and write to none of them.
 *
 * Locks are taken in this order: write_mutex, collect_mutex, install_mutex, log_mutex, mutex. The
 * commit queue's is taken alone, and only the pager's under the reserve's. */
#ifndef OG_ENGINE_DB_H
#define OG_ENGINE_DB_H

#include "engine/background/merge_policy.h"
#include "engine/read/row_cache.h"
#include "engine/run/workshop.h"
#include "engine/version/view.h"
#include "pager/worker.h"

struct og_space {
    og_db *db;
    uint32_t id;
    og_space *next;
    _Atomic uint64_t wasted_ns; /* see og_merge_terms */
};

typedef struct og_commit_request og_commit_request;

typedef struct og_commit_queue {
    pthread_mutex_t mutex;
    pthread_cond_t progressed;
    og_commit_request *first, *last;
    size_t count, expected_count; /* of requests: now, and as the last group ended */
    uint64_t commit_ns;           /* that it took */
} og_commit_queue;

/* See disk_reserve.h. */
typedef struct og_disk_reserve {
    pthread_mutex_t mutex;
    int borrowers;
    bool was_found;                        /* as the store was opened */
    uint64_t futile_version, futile_bytes; /* where a flush lacked room; under write_mutex */
    _Atomic int64_t credit_bytes;          /* that may be logged before the next look at the disk */
    _Atomic uint64_t promised_bytes;       /* to the merge that is under way */
    atomic_bool is_full;                   /* at the last look */
} og_disk_reserve;

/* See churn.h. */
typedef struct og_churn {
    _Atomic uint64_t max_log_bytes, delay_ns_per_kib;
} og_churn;

/* A file that the current manifest no longer names, waiting for its readers to finish. */
typedef struct og_obsolete_file {
    struct og_obsolete_file *next;
    og_run_file *file; /* NULL for one that was left by an earlier handle */
    uint64_t number, first_version, last_version;
} og_obsolete_file;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): grouped by the lock that guards them */
struct og_db {
    _Atomic(og_view *) view; /* replaced under `mutex` */
    og_options options;
    og_store_lock lock;
    og_space main_space; /* heads the list of handles, which grows under `mutex` */

    og_pager pager;
    og_workshop workshop;
    og_caches caches;
    _Atomic size_t open_count; /* of transactions, cursors, loans and bulk loads */
    _Atomic size_t txn_bytes;  /* of all uncommitted writes */
    _Atomic size_t read_set_bytes;
    _Atomic(og_txn *) spare_txn;
    _Atomic uint64_t commit_count, flush_count, merge_count;

    _Atomic uint64_t merge_rows, merge_rows_done; /* of all under way: one may pause for another */

    og_commit_queue queue;
    og_disk_reserve reserve;
    og_churn churn;

    /* Held while committing, so that only its holder changes what the store contains. */
    pthread_mutex_t write_mutex;
    og_log log;
    og_memtable *memtable; /* the view's newest */
    uint32_t recovered_log_end;
    uint64_t delay_owed_ns;
    bool is_held_up;       /* by the flush of the memtable before this one */
    bool has_unmarked_log; /* the manifest does not record the log's present end */

    pthread_mutex_t
        collect_mutex; /* held while files are deleted, so that a caller can await that */
    pthread_mutex_t install_mutex; /* held while the version changes */
    og_obsolete_file *obsolete;
    bool has_installed;

    pthread_mutex_t log_mutex;
    og_log previous_log, spare_log; /* the one until its memtable is flushed, and then the other */
    atomic_bool needs_repair;       /* the logs are as a crash left them */

    pthread_mutex_t mutex;
    pthread_cond_t changed;
    atomic_bool is_flush_due; /* a memtable is frozen */
    bool is_flushing;
    uint64_t goals_set[OG_GOAL_COUNT], goals_met[OG_GOAL_COUNT];
    og_failure flush_failure, merge_failure;
    og_failure fatal_failure; /* a sync failed, so the store takes no more writes */
    atomic_bool has_fatal_failure;
    _Atomic uint32_t most_runs; /* in any space */

    og_worker flusher, merger, keeper;
    atomic_bool wants_filters, wants_flush, wants_sorting;
    atomic_bool is_watching_deletes;
    uint32_t watched_mark; /* the keeper's */
};

static inline og_status og_db_check(const og_db *db) {
    if (OG_UNLIKELY(!db))
        return og_fail(OG_INVALID, "the store handle is NULL");
    if (OG_UNLIKELY(db->lock.is_inherited))
        return og_fail(OG_INVALID, "this handle was opened before a fork; open the store again");
    return OG_OK;
}

static inline og_status og_space_check(const og_space *space) {
    return OG_LIKELY(space != NULL) ? og_db_check(space->db)
                                    : og_fail(OG_INVALID, "the space handle is NULL");
}

/* Also refuses a read-only handle, and one that has stopped taking writes. */
og_status og_db_check_writable(const og_db *db);

/* Checks that, and repairs the logs if opening lacked the room or memory to. It must succeed before
 * anything is logged, synced or flushed. */
og_status og_db_repair_logs(og_db *db);

/* Stops all further writes because of the failure just reported, and returns OG_IO. */
og_status og_db_fail_fatally(og_db *db);

/* Makes `view` current, under `mutex`. The one that it replaces goes to og_view_retire() after the
 * mutex is released. */
og_view *og_db_publish(og_db *db, og_view *view);
void og_view_retire(og_view *view);

/* The current version, with a reference. */
og_version *og_db_version(og_db *db);

/* Charges a space for time that its reads have lost, which may start a merge. */
void og_space_add_waste(og_space *space, uint64_t wasted_ns);

#endif
