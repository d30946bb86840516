#include "engine/db.h"
#include "engine/run/run_check.h"
#include "engine/version/version_check.h"

typedef struct checking {
    og_check_observer observer;
    uint64_t done_bytes, total_bytes;
    og_failure failure;
} checking;

static void report(void *context, uint64_t bytes) {
    checking *work = context;
    work->done_bytes += bytes;
    if (work->observer.progress)
        work->observer.progress(work->observer.context, work->done_bytes, work->total_bytes);
}

/* False if the check cannot go on. */
static bool take_result(checking *work, og_status status) {
    if (status != OG_OK && (work->failure.status == OG_OK || status != OG_CORRUPT))
        og_failure_keep(&work->failure, status);
    if (status == OG_CORRUPT && work->observer.damage)
        work->observer.damage(work->observer.context, og_error());
    return status == OG_OK || status == OG_CORRUPT;
}

static bool check_manifest_and_logs(checking *work, og_db *db, const og_version *version) {
    pthread_mutex_lock(&db->write_mutex);
    pthread_mutex_lock(&db->log_mutex);
    const og_log seen[2] = {db->previous_log, db->log};
    pthread_mutex_unlock(&db->log_mutex);
    pthread_mutex_unlock(&db->write_mutex);

    og_version_findings findings;
    bool goes_on = take_result(work, og_version_check(&db->pager, version, seen, &findings));
    for (size_t i = 0; goes_on && i < OG_VERSION_FILES; i++)
        goes_on = take_result(work, og_failure_raise(&findings.files[i]));
    return goes_on;
}

/* The handle's own descriptor would still read a file that has been deleted or replaced. */
static og_status check_afresh(checking *work, og_db *db, const og_run_file *known) {
    og_run_file *file = NULL;
    OG_TRY(og_run_file_new(&db->pager, &known->info, &file));
    file->keep = true;
    const og_status status =
        og_run_file_check(file, og_job_output_bytes(&db->workshop), report, work);
    og_run_file_unref(file);
    return status;
}

og_status og_check(og_db *db, const og_check_observer *observer) {
    OG_TRY(og_db_check(db));
    checking work = {.observer = observer ? *observer : (og_check_observer){0}};
    og_version *version = og_db_version(db);
    work.total_bytes = og_version_bytes(version);

    bool goes_on = check_manifest_and_logs(&work, db, version);
    og_file_walk walk = {0};
    for (og_run_file *file; goes_on && (file = og_version_next_file(version, &walk));) {
        const uint64_t end_bytes = work.done_bytes + og_run_file_bytes(file);
        goes_on = take_result(&work, check_afresh(&work, db, file));
        work.done_bytes = end_bytes;
    }
    og_version_unref(version);
    return og_failure_raise(&work.failure);
}
