#include "engine/background/merge_job.h"

#include "engine/background/merge_room.h"
#include "engine/run/run_merge.h"
#include "engine/run/run_sharing.h"
#include "engine/write/install.h"

#include <stdlib.h>

/* A long merge pauses to thin out the runs that have piled up above it. */
#define PILED_RUNS 12

static og_status replace_runs(void *context, og_version *draft) {
    const og_merge_job *job = context;
    const og_tree *tree = og_version_find(draft, job->space_id);
    if (!tree)
        return OG_MERGE_ABANDONED;
    const size_t start = tree->run_count - job->plan.older_count - job->plan.count;
    return og_version_edit(draft, tree->space,
                           (og_splice){start, job->plan.count, job->runs, job->run_count});
}

static og_status install_runs(og_merge_job *job, og_run *const *runs, size_t count) {
    job->runs = runs;
    job->run_count = count;
    OG_TRY(og_install(job->db, (og_change){.edit = replace_runs, .context = job}));
    job->plan.count = 0;
    for (size_t i = 0; i < count; i++)
        job->plan.count += runs[i] != NULL;
    return OG_OK;
}

static int compare_first_keys(const void *a, const void *b) {
    return og_key_compare((*(og_run_file *const *)a)->info.first_key,
                          (*(og_run_file *const *)b)->info.first_key);
}

static og_status join_files(og_run *const pair[2], og_file_list *files, og_value_set *values,
                            og_run **joined) {
    for (size_t i = 0; i < 2; i++) {
        for (uint32_t file = 0; file < pair[i]->file_count; file++)
            OG_TRY(og_file_list_add(files, pair[i]->files[file]));
        OG_TRY(og_value_set_add_all(values, &pair[i]->values));
    }
    if (files->count > 0)
        qsort(files->files, files->count, sizeof(og_run_file *), compare_first_keys);
    return og_run_new(&(og_run_parts){.files = files->files,
                                      .file_count = files->count,
                                      .erasures = pair[1]->erasures,
                                      .hiding_bytes = pair[0]->hiding_bytes + pair[1]->hiding_bytes,
                                      .values = values},
                      joined);
}

static og_status join(og_merge_job *job, og_run *const pair[2]) {
    og_file_list files = {0};
    og_run *joined = NULL;
    og_value_set values = {0};
    og_status status = join_files(pair, &files, &values, &joined);
    if (status == OG_OK)
        status = install_runs(job, &joined, 1);
    og_run_unref(joined);
    og_value_set_free(&values);
    og_file_list_free(&files);
    return status;
}

static og_status report_rows(void *context, uint64_t rows) {
    const og_merge_job *job = context;
    atomic_fetch_add(&job->db->merge_rows_done, rows);
    return job->may_be_cut_short && atomic_load(&job->db->merger.is_stopping) ? OG_MERGE_ABANDONED
                                                                              : OG_OK;
}

/* It takes all the processors that it can use only when someone is waiting for it. */
static size_t thread_count_for(const og_merge_job *job) {
    og_db *db = job->db;
    pthread_mutex_lock(&db->mutex);
    const bool is_awaited = memcmp(db->goals_set, db->goals_met, sizeof db->goals_set) != 0;
    pthread_mutex_unlock(&db->mutex);
    const size_t most = job->is_cramped ? 1 : og_sharing_thread_count(&db->workshop);
    return is_awaited || atomic_load(&db->churn.delay_ns_per_kib) > 0 ? most
                                                                      : og_divide_up(most, 2);
}

static og_status thin_piled_runs(const og_merge_job *paused);

static og_status carry_out(og_merge_job job, og_version *version, bool may_pause) {
    og_db *db = job.db;
    const og_tree *tree = og_version_find(version, job.space_id);
    og_run *const *inputs = og_merge_plan_runs(&job.plan, tree);
    const og_run_writer writer = {.workshop = &db->workshop,
                                  .file_bytes = og_file_target_bytes(&db->workshop, tree->bytes),
                                  .is_last = job.plan.older_count == 0,
                                  .has_small_filter = job.plan.older_count == 0,
                                  .is_packed = tree->space.compression == OG_COMPRESSION_LZ4,
                                  .sweep = job.sweep,
                                  .report = report_rows,
                                  .context = &job};
    for (uint32_t i = 0; i < job.plan.count; i++)
        atomic_fetch_add(&db->merge_rows, inputs[i]->rows);
    og_run_merge merge = {.is_done = true};
    og_status status = job.plan.is_join ? join(&job, inputs)
                                        : og_run_merge_open(&merge, writer, inputs, job.plan.count);
    og_version_unref(version);
    while (status == OG_OK && !merge.is_done) {
        merge.thread_count = thread_count_for(&job);
        status = og_run_merge_step(&merge);
        if (status == OG_OK)
            status = install_runs(&job, merge.runs, merge.count);
        if (job.is_cramped)
            (void)og_obsolete_collect(db);
        else if (status == OG_OK && may_pause && !merge.is_done)
            status = thin_piled_runs(&job);
    }
    og_run_merge_close(&merge);
    atomic_fetch_add(&db->merge_count, status == OG_OK);
    return status;
}

static og_status thin_piled_runs(const og_merge_job *paused) {
    og_version *version = og_db_version(paused->db);
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        const bool is_paused = tree->space.id == paused->space_id;
        const uint32_t free_runs =
            tree->run_count - (is_paused ? paused->plan.older_count + paused->plan.count : 0);
        if (free_runs < (is_paused ? PILED_RUNS : OG_CROWDED_RUNS))
            continue;
        const og_merge_job job = {.db = paused->db,
                                  .space_id = tree->space.id,
                                  .plan = og_merge_plan_thinning(tree, free_runs),
                                  .may_be_cut_short = true};
        const og_status status = carry_out(job, version, false);
        return is_paused ? status : OG_OK; /* another space's failure recurs in its own turn */
    }
    og_version_unref(version);
    return OG_OK;
}

og_status og_merge_job_carry_out(og_merge_job job, og_version *version) {
    return carry_out(job, version, true);
}

og_status og_merge_job_prune(og_merge_job job, og_version *version) {
    const og_tree *tree = og_version_find(version, job.space_id);
    const uint32_t count = tree->run_count;
    og_run **runs = calloc(count, sizeof(og_run *));
    bool has_pruned = false;
    og_status status = runs ? og_tree_prune(tree, runs, &has_pruned) : og_fail_memory();
    og_version_unref(version);
    job.plan = (og_merge_plan){.count = count};
    if (status == OG_OK)
        status = has_pruned ? install_runs(&job, runs, count) : og_fail_full(&job.db->pager.folder);
    for (uint32_t i = 0; runs && i < count; i++)
        og_run_unref(runs[i]);
    free(runs);
    (void)og_obsolete_collect(job.db);
    return status;
}
