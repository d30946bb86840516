#include "engine/write/commit.h"

#include "engine/background/flush.h"

#include "engine/background/upkeep.h"
#include "engine/memory_shares.h"
#include "engine/write/admission.h"
#include "engine/write/disk_reserve.h"
#include "engine/write/new_runs.h"

#include <sched.h>
#include <time.h>

#define MAX_GROUP_BYTES OG_MIB

/* A replay must hold a whole record, whatever its budget, so a larger commit bypasses the log. */
#define MAX_LOGGED_NEED_BYTES (8 * OG_MIB)

/* How long a leader may wait for the threads that it expects, as a share of the last commit. */
#define GATHERING_SHARE 2
#define MAX_TIMED_COMMIT_NS 1000000

struct og_commit_request {
    og_commit_request *next;
    og_write_set *writes;
    og_read_set *reads;
    bool is_in_group, is_done;
    og_failure result;
};

static og_status sync_log(og_db *db, og_log *log) {
    return og_log_sync(log) == OG_OK ? OG_OK : og_db_fail_fatally(db);
}

og_status og_sync_logs(og_db *db) {
    og_status status = OG_OK;
    if (db->log.synced == 0) {
        pthread_mutex_lock(&db->log_mutex);
        status = sync_log(db, &db->previous_log);
        pthread_mutex_unlock(&db->log_mutex);
    }
    return status == OG_OK ? sync_log(db, &db->log) : status;
}

static og_status check_spaces(const og_write_set *writes, const og_version *version) {
    og_decoder decoder = og_decoder_of(og_batch_writes(&writes->batch));
    uint32_t checked = OG_MAIN_SPACE;
    for (og_write write; og_batch_next(&decoder, &write); checked = write.space)
        if (write.space != checked && !og_version_tree(version, write.space))
            return og_fail(OG_INVALID, "the space has been dropped");
    return OG_OK;
}

/* Whether these writes may be the next commit. Only under write_mutex. */
static og_status validate(og_db *db, const og_write_set *writes, const og_read_set *reads) {
    OG_TRY(og_db_check_writable(db));
    if (reads && reads->commit_count == atomic_load(&db->commit_count))
        reads = NULL;
    if (!reads && !writes->has_named_spaces)
        return OG_OK;
    const og_snapshot now = og_snapshot_take(&db->view);
    og_status status = writes->has_named_spaces ? check_spaces(writes, now.view->version) : OG_OK;
    if (status == OG_OK && reads)
        status = og_read_set_validate(reads, now, &db->caches);
    og_view_unref(now.view);
    return status;
}

static og_status log_and_apply(og_db *db, og_batch *batch) {
    OG_TRY(og_db_check_writable(db)); /* D2, for a member that is tried after another */
    OG_TRY(og_admit_batch(db, batch));
    db->has_unmarked_log = true;
    if (!db->options.no_sync) {
        if (og_reserve_is_whole(db))
            og_log_lay_ahead(&db->log, batch->record.size);
        OG_TRY(og_sync_logs(db));
        og_log_reveal_to(&db->lock, db->log.number, db->log.end);
    }
    og_memtable_apply(db->memtable, og_batch_writes(batch),
                      db->log.end - (uint32_t)batch->totals.bytes);
    atomic_fetch_add(&db->commit_count, 1);
    if (OG_UNLIKELY(og_memtable_frees_much(db->memtable)))
        og_upkeep_ask(db, &db->is_watching_deletes);
    return OG_OK;
}

/* Whether a request can follow the group's writes in one record. One that read what they change
 * waits for the next group, where it is judged against them as they stand. */
static bool can_join(const og_db *db, og_write_set *group, const og_commit_request *request) {
    if (group->batch.totals.bytes + request->writes->batch.totals.bytes >
        og_min(MAX_GROUP_BYTES, og_txn_share_bytes(db) / 16))
        return false;
    og_memtable *index = NULL;
    bool touched = false;
    return !request->reads ||
           (og_write_set_index(group, &index) == OG_OK &&
            og_read_set_is_touched(request->reads, index, OG_EMPTY_MARK, &touched) == OG_OK &&
            !touched);
}

/* Settles the requests from `first` on, as far as `last` if they can. Returns the last settled. */
static og_commit_request *commit_group(og_db *db, og_commit_request *first,
                                       const og_commit_request *last) {
    og_write_set *group = NULL;
    og_write_totals own = {0}; /* of the request whose batch takes the others' */
    og_commit_request *request = first;
    for (;; request = request->next) {
        og_status status = validate(db, request->writes, request->reads);
        if (request->reads) /* its snapshot may hold the memtable that we are about to wait out */
            og_read_set_clear(request->reads);
        if (status == OG_OK && group)
            status = og_batch_add_all(&group->batch, &request->writes->batch);
        else if (status == OG_OK)
            own = (group = request->writes)->batch.totals;
        request->is_in_group = og_failure_keep(&request->result, status) == OG_OK;
        if (request == last || (group && !can_join(db, group, request->next)))
            break;
    }
    if (!group)
        return request;
    og_write_set_drop_index(group);
    const og_status status = log_and_apply(db, &group->batch);
    /* On a full disk a delete must not share the fate of a put. No member read another's writes. */
    const bool tries_each = status == OG_FULL && group->batch.totals.bytes > own.bytes;
    og_batch_cut_back(&group->batch, own);
    for (og_commit_request *member = first; status != OG_OK; member = member->next) {
        if (member->is_in_group)
            og_failure_keep(&member->result,
                            tries_each ? log_and_apply(db, &member->writes->batch) : status);
        if (member == request)
            break;
    }
    return request;
}

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The threads that the last sync served are only just waking. To go ahead without them would
 * split the writers into two groups that take turns, each with a sync of its own. */
static void gather(og_commit_queue *queue) {
    const uint64_t deadline_ns = now_ns() + queue->commit_ns / GATHERING_SHARE;
    while (queue->count < queue->expected_count && now_ns() < deadline_ns) {
        pthread_mutex_unlock(&queue->mutex);
        sched_yield();
        pthread_mutex_lock(&queue->mutex);
    }
}

/* Under the queue's mutex, which it lets go of meanwhile. */
static void lead(og_db *db, og_commit_request *first) {
    og_commit_queue *queue = &db->queue;
    const bool is_shared = queue->expected_count > 1 && !db->options.no_sync;
    if (is_shared)
        gather(queue);
    const uint64_t start_ns = is_shared ? now_ns() : 0;
    const og_commit_request *last = queue->last;
    pthread_mutex_unlock(&queue->mutex);
    pthread_mutex_lock(&db->write_mutex);
    const og_commit_request *settled = commit_group(db, first, last);
    pthread_mutex_unlock(&db->write_mutex);

    pthread_mutex_lock(&queue->mutex);
    queue->commit_ns = is_shared ? og_min(now_ns() - start_ns, MAX_TIMED_COMMIT_NS) : 0;
    queue->expected_count = queue->count;
    for (; queue->first != settled->next; queue->first = queue->first->next, queue->count--)
        queue->first->is_done = true;
    queue->last = queue->first ? queue->last : NULL;
    pthread_cond_broadcast(&queue->progressed);
}

static og_status commit_through_log(og_db *db, og_write_set *writes, og_read_set *reads) {
    og_commit_queue *queue = &db->queue;
    og_commit_request request;
    request.next = NULL;
    request.writes = writes;
    request.reads = reads;
    request.is_done = false;

    pthread_mutex_lock(&queue->mutex);
    *(queue->first ? &queue->last->next : &queue->first) = &request;
    queue->last = &request;
    queue->count++;
    while (!request.is_done && queue->first != &request)
        pthread_cond_wait(&queue->progressed, &queue->mutex);
    if (!request.is_done)
        lead(db, &request);
    pthread_mutex_unlock(&queue->mutex);
    return og_failure_raise(&request.result);
}

og_status og_commit_change(og_db *db, og_change change) {
    OG_TRY(og_db_check_writable(db));
    OG_TRY(og_admit_runs(db));
    OG_TRY(og_flush_all(db));
    change.is_commit = true;
    OG_TRY(og_install(db, change));
    og_reserve_restore(db);
    (void)og_worker_wake(&db->merger);
    return OG_OK;
}

static og_status commit_as_runs(og_db *db, og_write_set *writes, og_read_set *reads) {
    og_memtable *index = NULL;
    OG_TRY(og_write_set_index(writes, &index));
    og_new_runs runs = {0};
    og_version *version = og_db_version(db);
    og_status status = og_new_runs_write(&runs, db, version, index, false);
    og_version_unref(version);
    if (status == OG_OK) {
        pthread_mutex_lock(&db->write_mutex);
        status = validate(db, writes, reads);
        if (reads)
            og_read_set_clear(reads);
        if (status == OG_OK)
            status =
                og_commit_change(db, (og_change){.edit = og_new_runs_add_to, .context = &runs});
        pthread_mutex_unlock(&db->write_mutex);
    }
    og_new_runs_free(&runs);
    return status;
}

og_status og_commit(og_db *db, og_write_set *writes, og_read_set *reads) {
    if (og_write_set_is_empty(writes))
        return OG_OK;
    if (reads && og_read_set_is_empty(reads))
        reads = NULL;
    const bool is_large =
        writes->spills || og_memtable_need_bytes(&writes->batch.totals) > MAX_LOGGED_NEED_BYTES;
    return OG_UNLIKELY(is_large) ? commit_as_runs(db, writes, reads)
                                 : commit_through_log(db, writes, reads);
}
