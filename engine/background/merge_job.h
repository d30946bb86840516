/* Carries out one planned merge, installing each of its steps. Only on the merger's thread. */
#ifndef OG_ENGINE_BACKGROUND_MERGE_JOB_H
#define OG_ENGINE_BACKGROUND_MERGE_JOB_H

#include "engine/db.h"
#include "engine/run/run_file_writer.h"

/* Ends a merge without being its failure. */
#define OG_MERGE_ABANDONED OG_NOT_FOUND

typedef struct og_merge_job {
    og_db *db;
    uint32_t space_id;
    og_merge_plan plan;    /* `count` follows the runs as the merge uses them up */
    const og_sweep *sweep; /* or NULL */
    bool may_be_cut_short;
    bool is_cramped;     /* it needs the room of the files that it uses up at once */
    og_run *const *runs; /* being installed */
    size_t run_count;
} og_merge_job;

/* Takes the reference to `version`, which would keep the used-up files from being deleted. */
og_status og_merge_job_carry_out(og_merge_job job, og_version *version);

/* The same for og_tree_prune(), in place of the plan. OG_FULL if there is nothing to prune. */
og_status og_merge_job_prune(og_merge_job job, og_version *version);

#endif
