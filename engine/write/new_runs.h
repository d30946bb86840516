/* Runs on their way to the top of their spaces. */
#ifndef OG_ENGINE_WRITE_NEW_RUNS_H
#define OG_ENGINE_WRITE_NEW_RUNS_H

#include "engine/db.h"
#include "engine/write/memtable_run.h"

typedef struct og_new_run {
    uint32_t space_id;
    og_run *run;
} og_new_run;

/* See kept_log.h. */
typedef struct og_kept_log {
    og_run_file *file; /* or NULL */
    uint32_t space_id;
} og_kept_log;

/* Oldest first. Zeroed, it is empty. */
typedef struct og_new_runs {
    og_buffer entries;    /* of og_new_run */
    og_kept_log kept_log; /* which they may refer to, and which is freed with them */
    size_t helper_count;  /* see og_run_writer */
} og_new_runs;

/* Replaces a run by one that knows how much of `tree` it will hide. */
og_status og_run_weigh(og_db *db, const og_tree *tree, og_run **run);

/* Writes a memtable as a run for each space of `version` that it touches. With `is_next`, nothing
 * can come between them and the version's runs. */
og_status og_new_runs_write(og_new_runs *runs, og_db *db, const og_version *version,
                            og_memtable *memtable, bool is_next);

/* An og_change's edit. Runs of spaces that have since been dropped are left out. */
og_status og_new_runs_add_to(void *context, og_version *draft);

void og_new_runs_free(og_new_runs *runs);

#endif
