#include "engine/db.h"
#include "engine/run/run_check.h"

typedef struct checking {
    og_check_observer observer;
    uint64_t done_bytes, total_bytes;
} checking;

static void report(void *context, uint64_t bytes) {
    checking *work = context;
    work->done_bytes += bytes;
    if (work->observer.progress)
        work->observer.progress(work->observer.context, work->done_bytes, work->total_bytes);
}

og_status og_check(og_db *db, const og_check_observer *observer) {
    OG_TRY(og_db_check(db));
    checking work = {.observer = observer ? *observer : (og_check_observer){0}};
    og_version *version = og_db_version(db);
    work.total_bytes = og_version_bytes(version);

    og_failure failure = {OG_OK};
    og_file_walk walk = {0};
    for (og_run_file *file; (file = og_version_next_file(version, &walk));) {
        const uint64_t end_bytes = work.done_bytes + og_run_file_bytes(file);
        const og_status status =
            og_run_file_check(file, og_job_output_bytes(&db->workshop), report, &work);
        work.done_bytes = end_bytes;
        if (status != OG_OK && (failure.status == OG_OK || status != OG_CORRUPT))
            og_failure_keep(&failure, status);
        if (status == OG_CORRUPT && work.observer.damage)
            work.observer.damage(work.observer.context, og_error());
        if (status != OG_OK && status != OG_CORRUPT)
            break;
    }
    og_version_unref(version);
    return og_failure_raise(&failure);
}
