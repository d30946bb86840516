#include "tests/simulation/survivor.h"

#include "engine/format.h"
#include "engine/open.h"

/* Nothing touches a finished backup, so only the crashes that come soon after it look at it. */
#define SIM_BACKUP_TICKS 50

/* Checks a store and gives its contents, without changing the disk. */
static og_status inspect(sim_workload *work, const char *name, sim_contents *contents) {
    og_options options = work->options;
    options.read_only = true;
    og_db *db = NULL;
    OG_TRY(og_open_with(&work->disk->ops, name, &options, &db));
    og_status status = sim_contents_read(db, contents);
    if (status == OG_OK)
        status = og_check(db, NULL);
    (void)og_close(db);
    return work->disk->clock == 0 ? status : og_fail(OG_INVALID, "a reader changed the disk");
}

static og_status inspect_backup(sim_workload *work, const sim_backup *backup, uint64_t time) {
    sim_contents contents;
    const bool is_finished = backup->finished_at <= time;
    if (time < backup->begun_at || (is_finished && time - backup->finished_at > SIM_BACKUP_TICKS))
        return OG_OK;
    const sim_node *folder = sim_node_find(work->disk->nodes[0], backup->name);
    const og_status status = inspect(work, backup->name, &contents);
    /* One that failed is deleted with no sync, so any of its files may come back. */
    if (!is_finished && (status == OG_NOT_FOUND || status == OG_CORRUPT) &&
        (backup->has_failed || !(folder && sim_node_find(folder, OG_MANIFEST_NAME))))
        return OG_OK;
    OG_TRY(status);
    return sim_contents_checksum(&contents) == backup->checksum
               ? OG_OK
               : og_fail(OG_CORRUPT, "%s has the wrong rows", backup->name);
}

static og_status judge(const sim_workload *crashed, sim_crash crash, sim_workload *work) {
    for (size_t i = 0; i < crashed->backup_count; i++)
        OG_TRY(inspect_backup(work, &crashed->backups[i], crash.time));
    sim_contents seen = {.has_space = {true}};
    const og_status status = inspect(work, SIM_STORE, &seen);
    if (status != OG_OK && status != OG_NOT_FOUND)
        return status;
    OG_TRY(sim_workload_step(work, STEP_OPEN));
    return sim_contents_checksum(&seen) == sim_contents_checksum(&work->contents)
               ? OG_OK
               : og_fail(OG_CORRUPT, "the reader and the writer disagree");
}

og_status sim_survive(const sim_workload *crashed, sim_crash crash, const char *script,
                      sim_workload **survivor) {
    sim_workload *work = *survivor = sim_workload_after(crashed, crash);
    og_failure failure;
    if (og_failure_keep(&failure, judge(crashed, crash, work)) == OG_OK)
        og_failure_keep(&failure, sim_workload_run(work, script));
    const og_status closed = sim_workload_step(work, STEP_CLOSE);
    return failure.status != OG_OK ? og_failure_raise(&failure) : closed;
}

og_status sim_survives(const sim_workload *crashed, sim_crash crash) {
    sim_workload *survivor = NULL;
    const og_status status = sim_survive(crashed, crash, "", &survivor);
    sim_workload_free(survivor);
    return status;
}
