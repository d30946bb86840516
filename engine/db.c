#include "engine/db.h"

#include "engine/log/log_replay.h"
#include "pager/epoch.h"

/* The merger looks again each time this much more has been wasted. */
#define WASTE_STEP_NS 8000000

og_status og_db_check_writable(const og_db *db) {
    OG_TRY(og_db_check(db));
    if (OG_UNLIKELY(db->options.read_only))
        return og_fail(OG_INVALID, "%s: the store was opened read-only", db->pager.folder.path);
    return atomic_load(&db->has_fatal_failure) ? og_failure_raise(&db->fatal_failure) : OG_OK;
}

/* Nothing is logged or flushed before this succeeds, so the logs stand still. */
og_status og_db_repair_logs(og_db *db) {
    OG_TRY(og_db_check_writable(db));
    if (OG_LIKELY(!atomic_load(&db->needs_repair)))
        return OG_OK;
    og_log *const logs[] = {&db->previous_log, &db->log, &db->spare_log};
    og_status status = OG_OK;
    pthread_mutex_lock(&db->log_mutex);
    for (size_t i = 0; i < 3 && status == OG_OK && atomic_load(&db->needs_repair); i++)
        if (logs[i]->file.folder)
            status = og_log_repair(logs[i], &db->pager.budget);
    if (status == OG_IO)
        og_db_fail_fatally(db);
    if (status == OG_OK || status == OG_IO)
        atomic_store(&db->needs_repair, false);
    pthread_mutex_unlock(&db->log_mutex);
    return status == OG_OK ? og_db_check_writable(db) : status; /* another thread may have failed */
}

og_status og_db_fail_fatally(og_db *db) {
    og_error_set("%s; the store takes no more writes until it is opened again", og_error());
    pthread_mutex_lock(&db->mutex);
    if (!atomic_load(&db->has_fatal_failure))
        og_failure_keep(&db->fatal_failure, OG_IO);
    atomic_store(&db->has_fatal_failure, true);
    pthread_mutex_unlock(&db->mutex);
    return OG_IO;
}

og_view *og_db_publish(og_db *db, og_view *view) {
    size_t most_runs = 0;
    for (uint32_t i = 0; i < view->version->tree_count; i++)
        most_runs = og_max(most_runs, view->version->trees[i]->run_count);
    atomic_store(&db->most_runs, (uint32_t)most_runs);
    return atomic_exchange(&db->view, view);
}

void og_view_retire(og_view *view) {
    og_epoch_synchronize();
    og_view_unref(view);
}

og_version *og_db_version(og_db *db) {
    og_epoch_reader *reader = og_epoch_enter();
    og_version *version = og_version_ref(atomic_load(&db->view)->version);
    og_epoch_leave(reader);
    return version;
}

void og_space_add_waste(og_space *space, uint64_t wasted_ns) {
    if (space->db->options.read_only)
        return;
    const uint64_t before = atomic_fetch_add(&space->wasted_ns, wasted_ns);
    if (before / WASTE_STEP_NS != (before + wasted_ns) / WASTE_STEP_NS)
        (void)og_worker_wake(&space->db->merger);
}
