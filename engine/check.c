#include "engine/db.h"
#include "engine/run/run_check.h"
#include "engine/run/value_file.h"
#include "engine/version/version_check.h"

typedef struct checking {
    og_check_observer observer;
    uint64_t done_bytes, total_bytes;
    og_failure failure;
    const og_run *run;
    og_value_set sound; /* the space's value files; one that has been blamed has no live bytes */
    og_value_stream stream;
} checking;

static void report(void *context, uint64_t bytes) {
    checking *work = context;
    work->done_bytes += bytes;
    if (work->observer.progress)
        work->observer.progress(work->observer.context, og_min(work->done_bytes, work->total_bytes),
                                work->total_bytes);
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

/* A bad value does not end the check of its row's file. */
static og_status check_value(void *context, const og_row *found) {
    checking *work = context;
    og_row row = *found;
    og_run_file *file = NULL;
    row.values = &work->run->values;
    OG_TRY(og_value_locate(&row, &file));
    og_value_use *use = og_value_set_find(&work->sound, &file->info);
    row.values = &(og_value_set){.uses = use, .count = 1};
    const og_status status = use->live_bytes > 0 ? og_value_stream_row(&work->stream, &row) : OG_OK;
    if (status != OG_CORRUPT)
        return status;
    use->live_bytes = 0;
    (void)take_result(work, status);
    return OG_OK;
}

/* The handle's own descriptor would still read a file that has been deleted or replaced. */
static og_status check_afresh(checking *work, og_db *db, const og_run_file *known) {
    og_run_file *file = NULL;
    OG_TRY(og_run_file_new(&db->pager, &known->info, &file));
    file->keep = true;
    og_status status =
        og_run_file_check(file, work->stream.size, (og_check_hooks){report, check_value, work});
    if (og_run_file_has_values(file) &&
        og_value_set_add(&work->sound, file, status == OG_OK) != OG_OK)
        status = OG_NO_MEMORY;
    og_run_file_unref(file);
    return status;
}

static bool check_space(checking *work, og_db *db, const og_tree *tree) {
    const uint64_t end_bytes = work->done_bytes + tree->bytes;
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < tree->values.count; i++)
        goes_on = take_result(work, check_afresh(work, db, tree->values.uses[i].file));
    for (uint32_t i = 0; goes_on && i < tree->run_count; i++) {
        const og_run *run = work->run = tree->runs[i];
        for (uint32_t file = 0; goes_on && file < run->file_count; file++)
            goes_on = take_result(work, check_afresh(work, db, run->files[file]));
        if (goes_on && run->erasures)
            goes_on = take_result(work, check_afresh(work, db, run->erasures));
    }
    og_value_set_free(&work->sound);
    if (goes_on && work->done_bytes < end_bytes)
        report(work, end_bytes - work->done_bytes);
    return goes_on;
}

og_status og_check(og_db *db, const og_check_observer *observer) {
    OG_TRY(og_db_check(db));
    checking work = {
        .observer = observer ? *observer : (og_check_observer){0},
        .stream = {.budget = &db->pager.budget, .size = og_job_output_bytes(&db->workshop)}};
    og_version *version = og_db_version(db);
    work.total_bytes = og_version_bytes(version);

    bool goes_on = check_manifest_and_logs(&work, db, version);
    for (uint32_t i = 0; goes_on && i < version->tree_count; i++)
        goes_on = check_space(&work, db, version->trees[i]);
    og_region_free(&work.stream.buffer);
    og_version_unref(version);
    return og_failure_raise(&work.failure);
}
