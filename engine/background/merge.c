#include "engine/background/merge.h"

#include "engine/background/merge_room.h"
#include "engine/background/value_sweep.h"
#include "engine/memory_shares.h"
#include "engine/run/run_merge.h"
#include "engine/run/run_sharing.h"
#include "engine/write/disk_reserve.h"
#include "engine/write/install.h"

#include <stdlib.h>

/* A long merge pauses to thin out the runs that have piled up above it. */
#define PILED_RUNS 12

/* Under sustained writes a merge is always due, so waiters are answered after so many. */
#define PASSES_PER_ROUND 4

/* A close waits for a sweep of up to so many small merges' bytes. */
#define SMALL_SWEEP_MERGES 4

typedef struct merge_job {
    og_db *db;
    uint32_t space_id;
    og_merge_plan plan;    /* `count` follows the runs as the merge uses them up */
    const og_sweep *sweep; /* or NULL */
    bool may_be_cut_short;
    bool is_cramped; /* it needs the room of the files that it uses up at once */
    og_run *const *runs;
    size_t run_count;
} merge_job;

static uint64_t small_bytes(const og_db *db) {
    return og_memtable_max_bytes(db) / 3;
}

/* Ends a merge without being its failure. */
#define ABANDONED OG_NOT_FOUND

static og_status replace_runs(void *context, og_version *draft) {
    const merge_job *job = context;
    const og_tree *tree = og_version_find(draft, job->space_id);
    if (!tree)
        return ABANDONED;
    const size_t start = tree->run_count - job->plan.older_count - job->plan.count;
    return og_version_edit(draft, tree->space,
                           (og_splice){start, job->plan.count, job->runs, job->run_count});
}

static og_status install_runs(merge_job *job, og_run *const *runs, size_t count) {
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

static og_status join(merge_job *job, og_run *const pair[2]) {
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
    const merge_job *job = context;
    atomic_fetch_add(&job->db->merge_rows_done, rows);
    return job->may_be_cut_short && atomic_load(&job->db->merger.is_stopping) ? ABANDONED : OG_OK;
}

/* It takes all the processors that it can use only when someone is waiting for it. */
static size_t thread_count_for(const merge_job *job) {
    og_db *db = job->db;
    pthread_mutex_lock(&db->mutex);
    const bool is_awaited = memcmp(db->goals_set, db->goals_met, sizeof db->goals_set) != 0;
    pthread_mutex_unlock(&db->mutex);
    const size_t most = job->is_cramped ? 1 : og_sharing_thread_count(&db->workshop);
    return is_awaited || atomic_load(&db->churn.delay_ns_per_kib) > 0 ? most
                                                                      : og_divide_up(most, 2);
}

static og_status thin_piled_runs(const merge_job *paused);

/* Takes the reference to `version`, which would keep the used-up files from being deleted. */
static og_status carry_out(merge_job job, og_version *version, bool may_pause) {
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

static og_status thin_piled_runs(const merge_job *paused) {
    og_version *version = og_db_version(paused->db);
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        const bool is_paused = tree->space.id == paused->space_id;
        const uint32_t free_runs =
            tree->run_count - (is_paused ? paused->plan.older_count + paused->plan.count : 0);
        if (free_runs < (is_paused ? PILED_RUNS : OG_CROWDED_RUNS))
            continue;
        const merge_job job = {.db = paused->db,
                               .space_id = tree->space.id,
                               .plan = og_merge_plan_thinning(tree, free_runs),
                               .may_be_cut_short = true};
        const og_status status = carry_out(job, version, false);
        return is_paused ? status : OG_OK; /* another space's failure recurs in its own turn */
    }
    og_version_unref(version);
    return OG_OK;
}

/* The handle's count of wasted time, or NULL if nobody has opened the space. */
static _Atomic uint64_t *waste_of(og_db *db, uint32_t space_id) {
    pthread_mutex_lock(&db->mutex);
    og_space *space = &db->main_space;
    while (space && space->id != space_id)
        space = space->next;
    pthread_mutex_unlock(&db->mutex);
    return space ? &space->wasted_ns : NULL;
}

/* Takes the reference to `version`. OG_FULL if there is nothing to prune. */
static og_status prune(merge_job job, og_version *version) {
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

/* One space's turn to be merged. */
typedef struct merge_turn {
    og_db *db;
    uint32_t space_id;
    og_merge_terms terms;
    bool has_merged;
    bool is_unfinished; /* one merge could do only part of what the goal asks */
} merge_turn;

static bool plan_job(merge_job *job, const og_tree *tree, og_merge_terms terms) {
    og_db *db = job->db;
    if (!og_merge_plan_for(tree, terms, &job->plan))
        return false;
    job->may_be_cut_short = job->plan.cost_bytes > terms.small_bytes ||
                            (job->plan.is_sweep && og_sweep_wanted_bytes(tree, &job->plan, terms) >
                                                       SMALL_SWEEP_MERGES * terms.small_bytes);
    if (!job->may_be_cut_short || !atomic_load(&db->merger.is_stopping))
        return true;
    if (tree->run_count < OG_CROWDED_RUNS)
        return false;
    job->may_be_cut_short = false;
    job->plan = og_merge_plan_thinning(tree, tree->run_count);
    return true;
}

/* Also claims the room for it all (F3). What a merge of rows sweeps must not hold up a close. */
static og_status choose_sweep(merge_job *job, const og_tree *tree, og_merge_terms terms,
                              og_merge_room room, og_sweep *sweep) {
    const uint64_t most_awaited_bytes =
        job->plan.is_sweep ? UINT64_MAX : SMALL_SWEEP_MERGES * terms.small_bytes;
    uint64_t room_bytes = og_sweep_room_bytes(&job->plan, tree, terms.file_bytes, room),
             moved_bytes = 0;
    if (atomic_load(&job->db->merger.is_stopping))
        room_bytes = og_min(room_bytes, most_awaited_bytes);
    OG_TRY(og_sweep_choose(tree, &job->plan, terms, room_bytes, sweep, &moved_bytes));
    job->may_be_cut_short |= moved_bytes > most_awaited_bytes;
    job->sweep = sweep;
    if (!job->plan.is_join)
        atomic_store(&job->db->reserve.promised_bytes,
                     moved_bytes + og_merge_need_bytes(og_merge_plan_runs(&job->plan, tree),
                                                       job->plan.count, terms.file_bytes));
    return OG_OK;
}

/* Takes the reference to `version`. */ static og_status
carry_out_what_fits(merge_turn *turn, merge_job job, og_version *version) {
    og_db *db = job.db;
    const og_tree *tree = og_version_find(version, job.space_id);
    const uint64_t free_bytes = og_disk_survey(db, version);
    const og_merge_room room = og_merge_room_of(db, free_bytes);
    const uint32_t wanted = job.plan.count;
    bool fits = og_merge_plan_fit(&job.plan, tree, turn->terms.file_bytes, room);
    og_sweep sweep = {0};
    og_status status = fits ? choose_sweep(&job, tree, turn->terms, room, &sweep) : OG_OK;
    fits &= !job.plan.is_sweep || sweep.wasteful.count > 0;
    turn->is_unfinished = !fits || job.plan.count < wanted;
    if (!turn->is_unfinished && turn->terms.goal == OG_GOAL_COMPACT && tree->values.count > 0)
        turn->is_unfinished = turn->terms.only_sweeps = true;
    job.is_cramped = job.plan.cost_bytes > free_bytes / 2;
    if (status == OG_OK)
        status = fits ? carry_out(job, version, true) : prune(job, version);
    else
        og_version_unref(version);
    atomic_store(&db->reserve.promised_bytes, 0);
    const bool has_swept = sweep.wasteful.count > 0;
    og_sweep_free(&sweep);
    if (has_swept) /* the next sweep may need their room */
        (void)og_obsolete_collect(db);
    atomic_store(&db->merge_rows, 0);
    atomic_store(&db->merge_rows_done, 0);
    return status;
}

/* Makes the merges, if any, that a goal asks of one space. */
static og_status merge_space(void *context) {
    merge_turn *turn = context;
    og_db *db = turn->db;
    do {
        og_version *version = og_db_version(db);
        const og_tree *tree = og_version_find(version, turn->space_id);
        _Atomic uint64_t *waste = tree && tree->run_count > 0 ? waste_of(db, turn->space_id) : NULL;
        merge_job job = {.db = db, .space_id = turn->space_id};
        turn->terms.wasted_ns = waste ? atomic_load(waste) : 0;
        turn->terms.file_bytes = og_file_target_bytes(&db->workshop, tree ? tree->bytes : 0);
        turn->terms.is_disk_full = atomic_load(&db->reserve.is_full);
        if (!tree || !plan_job(&job, tree, turn->terms)) {
            og_version_unref(version);
            return OG_OK;
        }
        turn->has_merged = true;
        const og_status status = carry_out_what_fits(turn, job, version);
        if (waste && job.plan.repays_waste)
            atomic_store(waste, 0);
        if (status != OG_OK)
            return status == ABANDONED ? OG_OK : status;
    } while (turn->is_unfinished);
    return OG_OK;
}

/* One space's failure does not keep the others from being merged. */
static og_status merge_all_spaces(og_db *db, og_merge_goal goal, bool *merged) {
    og_failure failure = {0};
    for (uint32_t space_id = 0;; space_id++) {
        og_version *version = og_db_version(db);
        const og_tree *tree = og_version_find_from(version, space_id);
        space_id = tree ? tree->space.id : UINT32_MAX;
        og_version_unref(version);
        if (space_id == UINT32_MAX)
            return og_failure_raise(&failure);
        merge_turn turn = {
            .db = db,
            .space_id = space_id,
            .terms = {.goal = goal,
                      .small_bytes = small_bytes(db),
                      .next_file_number = atomic_load(&db->workshop.next_file_number)}};
        const og_status status = og_reserve_lend(db, merge_space, &turn);
        *merged |= turn.has_merged;
        if (status != OG_OK)
            og_failure_keep(&failure, status);
    }
}

bool og_merge_work(void *context) {
    og_db *db = context;
    uint64_t goals[OG_GOAL_COUNT];
    pthread_mutex_lock(&db->mutex);
    memcpy(goals, db->goals_set, sizeof goals);
    pthread_mutex_unlock(&db->mutex);

    og_status status = og_db_check_writable(db);
    bool merged = false;
    for (og_merge_goal goal = OG_GOAL_COMPACT; status == OG_OK && goal > OG_GOAL_DUE; goal--)
        if (goals[goal] != db->goals_met[goal])
            status = merge_all_spaces(db, goal, &merged);
    merged = true;
    for (int pass = 0; status == OG_OK && merged &&
                       (pass < PASSES_PER_ROUND || atomic_load(&db->merger.is_stopping));
         pass++) {
        merged = false;
        status = merge_all_spaces(db, OG_GOAL_DUE, &merged);
    }

    pthread_mutex_lock(&db->mutex);
    og_failure_keep(&db->merge_failure, status);
    memcpy(db->goals_met, goals, sizeof goals);
    pthread_cond_broadcast(&db->changed);
    pthread_mutex_unlock(&db->mutex);
    if (status == OG_OK && merged)
        (void)og_worker_wake(&db->merger);
    return false;
}

og_status og_merge_await(og_db *db, og_merge_goal goal) {
    pthread_mutex_lock(&db->mutex);
    const uint64_t ticket = ++db->goals_set[goal];
    og_status status = og_worker_wake(&db->merger);
    while (status == OG_OK && db->goals_met[goal] < ticket)
        pthread_cond_wait(&db->changed, &db->mutex);
    if (status == OG_OK)
        status = og_failure_raise(&db->merge_failure);
    pthread_mutex_unlock(&db->mutex);
    (void)og_obsolete_collect(db);
    return status;
}
