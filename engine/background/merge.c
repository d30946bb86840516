#include "engine/background/merge.h"

#include "engine/background/merge_job.h"
#include "engine/background/merge_room.h"
#include "engine/background/value_sweep.h"
#include "engine/memory_shares.h"
#include "engine/write/disk_reserve.h"
#include "engine/write/install.h"

/* Under sustained writes a merge is always due, so waiters are answered after so many. */
#define PASSES_PER_ROUND 4

/* A close waits for a sweep of up to so many small merges' bytes. */
#define SMALL_SWEEP_MERGES 4

static uint64_t small_bytes(const og_db *db) {
    return og_memtable_max_bytes(db) / 3;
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

/* One space's turn to be merged. */
typedef struct merge_turn {
    og_db *db;
    uint32_t space_id;
    og_merge_terms terms;
    bool has_merged;
    bool is_unfinished; /* one merge could do only part of what the goal asks */
} merge_turn;

static bool plan_job(og_merge_job *job, const og_tree *tree, og_merge_terms terms) {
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
static og_status choose_sweep(og_merge_job *job, const og_tree *tree, og_merge_terms terms,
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
        og_reserve_promise(job->db,
                           moved_bytes + og_merge_need_bytes(og_merge_plan_runs(&job->plan, tree),
                                                             job->plan.count, terms.file_bytes));
    return OG_OK;
}

/* Takes the reference to `version`. */
static og_status carry_out_what_fits(merge_turn *turn, og_merge_job job, og_version *version) {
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
        status = fits ? og_merge_job_carry_out(job, version) : og_merge_job_prune(job, version);
    else
        og_version_unref(version);
    og_reserve_promise(db, 0);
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
        og_merge_job job = {.db = db, .space_id = turn->space_id};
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
            return status == OG_MERGE_ABANDONED ? OG_OK : status;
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
