#include "engine/background/flush.h"

#include "engine/background/kept_log.h"
#include "engine/format.h"
#include "engine/memory_shares.h"
#include "engine/run/run_sharing.h"
#include "engine/write/churn.h"
#include "engine/write/disk_reserve.h"
#include "engine/write/install.h"
#include "engine/write/new_runs.h"

#include <time.h>

/* How long snapshots get to let go of a flushed memtable before it is moved to a file for them. */
#define GRACE_POLLS 20
#define GRACE_POLL_NS 1000000

typedef struct flush_job {
    og_db *db;
    og_view *view;
    og_new_runs runs;
    size_t helper_count;
    og_log next_log;    /* open if the job ends a log */
    uint32_t next_link; /* of the first record after that log */
} flush_job;

static og_status edit_version(void *context, og_version *draft) {
    flush_job *job = context;
    if (job->next_log.file.folder)
        draft->log = (og_log_start){.number = draft->log.number + 1,
                                    .salts = {draft->log.salts[1], job->next_log.salt},
                                    .link = job->next_link};
    else /* tells readers that the runs may hold the log up to here */
        draft->log.synced = job->db->recovered_log_end;
    return og_new_runs_add_to(&job->runs, draft);
}

static og_status write_and_install(flush_job *job) {
    og_db *db = job->db;
    const og_view *view = job->view;
    OG_TRY(og_db_repair_logs(db));
    /* A replay too large for one memtable leaves some frozen without having ended a log. That log
     * is replayed again at the next open, which changes nothing: all writes are blind. */
    pthread_mutex_lock(&db->log_mutex);
    const bool ends_log = db->previous_log.file.folder != NULL;
    job->next_link = db->previous_log.link;
    pthread_mutex_unlock(&db->log_mutex);
    if (ends_log)
        OG_TRY(og_log_create(&job->next_log, &db->pager.folder, view->version->log.number + 2));

    const uint32_t oldest = view->memtable_count - 1;
    job->runs.helper_count = job->helper_count;
    for (uint32_t i = oldest; i > 0; i--) {
        (void)og_memtable_sort(view->memtables[i], job->helper_count);
        if (ends_log && i == 1)
            OG_TRY(og_log_keep(db, view->version, view->memtables[i], &job->runs.kept_log));
        OG_TRY(og_new_runs_write(&job->runs, db, view->version, view->memtables[i], i == oldest));
        og_memtable_let_go(view->memtables[i]);
    }

    og_churn_note_flush(db, &job->runs);
    if (ends_log)
        OG_TRY(og_log_sync(&job->next_log));
    return og_install(db, (og_change){edit_version, job, .flushed_memtables = oldest});
}

static og_status attempt_flush(void *context) {
    flush_job *job = context;
    job->view = og_snapshot_take(&job->db->view).view;
    const og_status status = write_and_install(job);
    og_new_runs_free(&job->runs);
    if (status != OG_OK) {
        og_view_unref(job->view);
        og_log_close(&job->next_log);
    }
    return status;
}

static void replace_logs(og_db *db, og_log *next_log) {
    pthread_mutex_lock(&db->log_mutex);
    og_log ended = db->previous_log;
    db->previous_log = (og_log){0};
    db->spare_log = *next_log;
    *next_log = (og_log){0};
    pthread_mutex_unlock(&db->log_mutex);
    /* Readers in other processes have it open, or start again from the new manifest. */
    og_folder_discard_file(&db->pager.folder, ended.file.name);
    og_log_close(&ended);
}

/* Lets go of a view, and sees to it that old snapshots pin files rather than its frozen memtables.
 */
static void release_memtables(og_db *db, og_view *view) {
    og_memtable *frozen = og_memtable_ref(view->memtables[1]);
    og_view_unref(view); /* those older than `frozen` come from a replay, which paged them out */
    for (int poll = 0; poll < GRACE_POLLS && atomic_load(&frozen->refs) > 1; poll++)
        nanosleep(&(struct timespec){.tv_nsec = GRACE_POLL_NS}, NULL);
    if (atomic_load(&frozen->refs) > 1)
        og_memtable_page_out(frozen, &db->pager.folder, false);
    og_memtable_unref(frozen);
}

/* Under the mutex, which it lets go of meanwhile. */
static void flush(og_db *db, size_t helper_count) {
    db->is_flushing = true;
    pthread_mutex_unlock(&db->mutex);
    flush_job job = {.db = db, .helper_count = helper_count};
    const og_status status = og_reserve_lend(db, attempt_flush, &job);
    if (status == OG_OK) {
        atomic_fetch_add(&db->flush_count, 1);
        (void)og_worker_wake(&db->merger);
        release_memtables(db, job.view);
        if (job.next_log.file.folder)
            replace_logs(db, &job.next_log);
    }

    pthread_mutex_lock(&db->mutex);
    db->is_flush_due = og_failure_keep(&db->flush_failure, status) != OG_OK;
    db->is_flushing = false;
    pthread_cond_broadcast(&db->changed);
}

bool og_flush_work(void *context) {
    og_db *db = context;
    pthread_mutex_lock(&db->mutex);
    if (db->is_flush_due && !db->is_flushing && db->flush_failure.status == OG_OK)
        flush(db, 0);
    pthread_mutex_unlock(&db->mutex);
    return false;
}

/* With the writer waiting the processors are idle, and its own has the memtable in its caches. */
og_status og_flush_await(og_db *db) {
    pthread_mutex_lock(&db->mutex);
    if (db->is_flush_due && !db->is_flushing)
        flush(db, og_sharing_thread_count(&db->workshop) - 1);
    while (db->is_flushing)
        pthread_cond_wait(&db->changed, &db->mutex);
    const og_status status = og_failure_raise(&db->flush_failure);
    pthread_mutex_unlock(&db->mutex);
    return status;
}

static void switch_logs(og_db *db) {
    pthread_mutex_lock(&db->log_mutex);
    db->previous_log = db->log;
    db->log = db->spare_log;
    db->spare_log = (og_log){0};
    db->log.link = db->previous_log.link;
    db->log.synced = og_log_is_synced(&db->previous_log) ? db->log.end : 0;
    pthread_mutex_unlock(&db->log_mutex);
    db->has_unmarked_log = db->is_held_up = false;
}

static og_status freeze(og_db *db, const og_write_totals *totals) {
    OG_TRY(og_flush_await(db));
    const size_t limit = og_max(og_memtable_share_bytes(db, og_memtable_bytes(db->memtable)),
                                og_memtable_need_bytes(totals));
    /* A memtable that filled up is likely to be followed by another like it. */
    const size_t expected_keys = totals->bytes > 0 ? atomic_load(&db->memtable->key_count) : 0;
    og_memtable *memtables[2] = {NULL, db->memtable};
    og_view *view = NULL;
    OG_TRY(og_memtable_new(&db->pager.budget, limit, expected_keys, &memtables[0]));
    const og_status status = og_view_new(2, &view);
    if (status == OG_OK)
        og_view_add_memtables(view, memtables, 2);
    og_memtable_unref(memtables[0]);
    OG_TRY(status);

    switch_logs(db);
    db->memtable = view->memtables[0];
    pthread_mutex_lock(&db->mutex);
    const og_view *current = atomic_load(&db->view);
    view->version = og_version_ref(current->version);
    view->bypass_count = current->bypass_count;
    og_view *replaced = og_db_publish(db, view);
    db->is_flush_due = true;
    pthread_mutex_unlock(&db->mutex);
    og_view_retire(replaced);
    return OG_OK;
}

og_status og_freeze_memtable(og_db *db, const og_write_totals *totals) {
    OG_TRY(freeze(db, totals));
    (void)og_worker_wake(&db->flusher);
    return OG_OK;
}

og_status og_flush_all(og_db *db) {
    if (!og_log_is_empty(&db->log))
        OG_TRY(freeze(db, &(og_write_totals){0}));
    return og_flush_await(db);
}
