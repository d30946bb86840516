#include "engine/recovery.h"

#include "engine/format.h"
#include "engine/log/log_replay.h"
#include "engine/memory_shares.h"
#include "engine/store_folder.h"
#include "engine/version/manifest.h"
#include "engine/write/disk_reserve.h"

#include <time.h>

/* A reader starts again if the writer changes the manifest while it opens the logs. */
#define MAX_ATTEMPTS 30000
#define RETRY_DELAY_NS 1000000

typedef struct recovery {
    og_db *db;
    og_version *version;
    og_store_survey survey;
    og_log logs[2];
    uint64_t limits[2];
    og_view *view;       /* with the memtables so far */
    bool needs_memtable; /* the newest holds the first log's records, and the second's have begun */
} recovery;

/* Puts a new memtable on top. Memory holds one frozen memtable; a log from a larger budget than
 * ours makes more, and those are paged out. */
static og_status push_memtable(recovery *work, const og_write_totals *totals) {
    og_db *db = work->db;
    og_view *old = work->view;
    const size_t count = old ? old->memtable_count : 0;
    if (count >= 2)
        og_memtable_page_out(old->memtables[1], &db->pager.folder, db->options.read_only);
    const size_t share =
        og_memtable_share_bytes(db, count > 0 ? og_memtable_bytes(old->memtables[0]) : 0);
    og_memtable *memtable = NULL;
    og_view *view = NULL;
    OG_TRY(og_memtable_new(&db->pager.budget, og_max(share, og_memtable_need_bytes(totals)), 0,
                           &memtable));
    const og_status status = og_view_new(count + 1, &view);
    if (status == OG_OK) {
        og_view_add_memtables(view, &memtable, 1);
        if (old)
            og_view_add_memtables(view, old->memtables, count);
        og_view_unref(old);
        work->view = view;
        work->needs_memtable = false;
    }
    og_memtable_unref(memtable);
    return status;
}

static og_status apply_record(void *context, og_slice writes, const og_write_totals *totals) {
    recovery *work = context;
    if (work->needs_memtable || !og_memtable_has_room(work->view->memtables[0], totals))
        OG_TRY(push_memtable(work, totals));
    OG_TRY(og_memtable_prepare(work->view->memtables[0], totals));
    og_memtable_apply(work->view->memtables[0], writes, 0);
    return OG_OK;
}

static og_status open_logs(recovery *work, og_file_mode mode) {
    og_folder *folder = &work->db->pager.folder;
    const og_view *current = atomic_load(&work->db->view);
    if (!current || current->version != work->version)
        OG_TRY(og_store_survey_take(&work->survey, folder, work->version));
    for (size_t i = 0; i < 2; i++)
        OG_TRY(og_log_open_named(&work->logs[i], folder, &work->version->log, i, mode));
    /* The second first: if a live writer has begun on that, the first is complete. */
    OG_TRY(og_file_size(&work->logs[1].file, &work->limits[1]));
    return og_file_size(&work->logs[0].file, &work->limits[0]);
}

static og_status replay_logs(recovery *work) {
    const og_replay replay = {&work->db->pager.budget, apply_record, work};
    og_log *first = &work->logs[0], *second = &work->logs[1];
    if (!work->view)
        OG_TRY(push_memtable(work, &(og_write_totals){0}));
    if (og_log_is_empty(second)) {
        OG_TRY(og_log_replay(first, NULL, work->limits[0], &replay));
        work->needs_memtable = true;
    }
    return og_log_replay(second, first, work->limits[1], &replay);
}

static og_status read_manifest(recovery *work, const og_version *known) {
    og_pager *pager = &work->db->pager;
    return og_blame_if_missing(&pager->folder, OG_MANIFEST_NAME,
                               og_manifest_read(pager, OG_MANIFEST_NAME, known, &work->version));
}

static void publish(recovery *work) {
    og_db *db = work->db;
    work->view->version = og_version_ref(work->version);
    db->memtable = work->view->memtables[0];
    pthread_mutex_lock(&db->mutex);
    og_view *replaced = og_db_publish(db, work->view);
    pthread_mutex_unlock(&db->mutex);
    work->view = NULL;
    og_view_retire(replaced);
}

static void end_recovery(recovery *work) {
    og_log_close(&work->logs[0]);
    og_log_close(&work->logs[1]);
    og_buffer_free(&work->survey.leftovers);
    og_view_unref(work->view);
    og_version_unref(work->version);
    *work = (recovery){.db = work->db};
}

/* Gives the store the logs: the one in use, and the one before or after it. */
static void hand_over_logs(recovery *work) {
    og_db *db = work->db;
    const bool has_switched = !og_log_is_empty(&work->logs[1]);
    og_log_close(&db->log);
    og_log_close(&db->previous_log);
    og_log_close(&db->spare_log);
    db->log = work->logs[has_switched];
    *(has_switched ? &db->previous_log : &db->spare_log) = work->logs[!has_switched];
    work->logs[0] = work->logs[1] = (og_log){0};
}

/* ---- A writer ---- */

static og_status repair(void *context) {
    return og_db_repair_logs(context);
}

/* The last writer may have died between a manifest's rename and its sync. It would then have left
 * the copy of the manifest before (V1), if there was one. */
static bool is_surely_durable(const recovery *work) {
    return work->version->number > 1 && work->survey.leftovers.size == 0;
}

static og_status recover_writer(recovery *work, bool is_new) {
    og_db *db = work->db;
    OG_TRY(read_manifest(work, NULL));
    atomic_store(&db->workshop.next_file_number, work->version->next_file_number);
    OG_TRY(open_logs(work, OG_FILE_UPDATE));
    OG_TRY(replay_logs(work));
    (void)og_disk_survey(db, work->version);
    hand_over_logs(work);
    db->reserve.was_found = work->survey.has_reserve;
    if (is_new || is_surely_durable(work) || og_folder_sync(&db->pager.folder) == OG_OK)
        OG_TRY(og_store_clean_up(db, work->version, &work->survey));
    else
        (void)og_db_fail_fatally(db);
    atomic_store(&db->needs_repair, true);
    (void)og_reserve_lend(db, repair, db);
    OG_TRY(db->options.no_sync ? og_log_hide_nothing(&db->lock)
                               : og_log_hide_from(&db->lock, db->log.number, db->log.end));
    db->has_unmarked_log = !og_log_is_empty(&db->log) && db->log.end != work->version->log.synced;
    db->recovered_log_end = db->log.end;
    db->is_flush_due = work->view->memtable_count > 1;
    publish(work);
    return OG_OK;
}

og_status og_recover_writer(og_db *db, bool is_new) {
    recovery work = {.db = db};
    const og_status status = recover_writer(&work, is_new);
    end_recovery(&work);
    return status;
}

/* ---- A reader ---- */

/* Reads the manifest and pins its version. All later versions are pinned first, so the writer
 * cannot delete a file between the reading and the pinning. */
static og_status pin_version(recovery *work, og_version *known) {
    const og_store_lock *lock = &work->db->lock;
    const uint64_t first = known ? known->number + 1 : 1;
    uint64_t number = 0;
    if (known && og_manifest_peek(&work->db->pager.folder, &number) == OG_OK &&
        number == known->number) {
        work->version = og_version_ref(known);
        return OG_OK;
    }
    OG_TRY(og_versions_pin(lock, first, OG_MAX_VERSION));
    og_status status = read_manifest(work, known);
    if (status == OG_OK && work->version->number < first)
        status = og_fail(OG_INVALID, "%s: the store has been replaced; open it again",
                         work->db->pager.folder.path);
    if (status != OG_OK) {
        og_versions_unpin(lock, first, OG_MAX_VERSION);
        return status;
    }
    work->version->pinned_by = lock;
    og_versions_unpin(lock, first, work->version->number - 1);
    og_versions_unpin(lock, work->version->number + 1, OG_MAX_VERSION);
    return OG_OK;
}

/* A writer that crashed may have left bytes past its last record, which the next one could replace
 * with unsynced commits while they are being replayed. Damage is left for that replay to report. */
static og_status limit_to_settled(recovery *work) {
    const og_store_lock *lock = &work->db->lock;
    const og_log_start *start = &work->version->log;
    bool has_writer = false;
    OG_TRY(og_log_limit_to_revealed(lock, start->number, work->limits, &has_writer));
    if (has_writer || (work->limits[0] <= og_max(start->synced, OG_LOG_HEADER_BYTES) &&
                       work->limits[1] <= OG_LOG_HEADER_BYTES))
        return OG_OK;
    og_log logs[2] = {work->logs[0], work->logs[1]};
    const og_replay verify = {.budget = &work->db->pager.budget};
    if (og_log_replay(&logs[0], NULL, work->limits[0], &verify) == OG_OK &&
        og_log_replay(&logs[1], &logs[0], work->limits[1], &verify) == OG_OK)
        for (size_t i = 0; i < 2; i++)
            work->limits[i] = logs[i].end;
    return og_log_limit_to_revealed(lock, start->number, work->limits, &has_writer);
}

/* Fixes how much of the logs belongs with the version. OG_BUSY if the manifest changed meanwhile,
 * since the logs may then hold commits that came after a bulk load which the version lacks. */
static og_status fix_log_limits(recovery *work) {
    og_db *db = work->db;
    og_status status = open_logs(work, OG_FILE_READ);
    if (status == OG_OK)
        status = limit_to_settled(work);
    uint64_t number = 0;
    OG_TRY(og_manifest_peek(&db->pager.folder, &number));
    if (number != work->version->number || og_manifest_is_hidden(&db->lock))
        return og_fail(OG_BUSY, "%s: the store changes too fast to be opened; try again",
                       db->pager.folder.path);
    return status;
}

static bool has_dropped_a_space(const og_version *before, const og_version *after) {
    for (uint32_t i = 0; i < before->tree_count; i++)
        if (!og_version_find(after, before->trees[i]->space.id))
            return true;
    return false;
}

/* While the logs are the same ones, a refresh goes on from where the last replay stopped,
 * unless the version may reflect later commits than that. */
static og_status resume_replay(recovery *work, const og_view *current) {
    og_db *db = work->db;
    const og_log *earlier[2] = {&db->log, &db->spare_log};
    if (db->previous_log.file.folder) {
        earlier[0] = &db->previous_log;
        earlier[1] = &db->log;
    }
    if (!earlier[0]->file.folder || earlier[0]->salt != work->logs[0].salt ||
        earlier[0]->end < work->version->log.synced ||
        has_dropped_a_space(current->version, work->version))
        return OG_OK;
    for (size_t i = 0; i < 2; i++) {
        work->logs[i].end = earlier[i]->end;
        work->logs[i].link = earlier[i]->link;
    }
    OG_TRY(og_view_new(current->memtable_count, &work->view));
    og_view_add_memtables(work->view, current->memtables, current->memtable_count);
    return OG_OK;
}

static og_status recover_reader(recovery *work) {
    og_view *current = atomic_load(&work->db->view);
    OG_TRY(pin_version(work, current ? current->version : NULL));
    OG_TRY(fix_log_limits(work));
    if (current)
        OG_TRY(resume_replay(work, current));
    /* The current view must not gain commits that follow a version which it lacks. */
    if (work->view && current->version != work->version) {
        const og_view *resumed = work->view;
        publish(work);
        OG_TRY(resume_replay(work, resumed));
    }
    const og_status status = replay_logs(work);
    if (status == OG_OK) {
        hand_over_logs(work);
        publish(work);
    } else {
        og_log_close(&work->db->log); /* the next refresh starts from the beginning */
        og_log_close(&work->db->previous_log);
    }
    return status;
}

og_status og_recover_reader(og_db *db) {
    recovery work = {.db = db};
    og_status status = OG_BUSY;
    for (int attempt = 0; attempt < MAX_ATTEMPTS && status == OG_BUSY; attempt++) {
        if (attempt > 1)
            nanosleep(&(struct timespec){.tv_nsec = RETRY_DELAY_NS}, NULL);
        status = recover_reader(&work);
        end_recovery(&work);
    }
    return status;
}
