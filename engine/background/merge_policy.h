/* Decides what to merge: tiers of similar runs above one large last run. A merge happens only when
 * it pays, by the disk that it frees, the time that reads are losing, or the number of runs. */
#ifndef OG_ENGINE_BACKGROUND_MERGE_POLICY_H
#define OG_ENGINE_BACKGROUND_MERGE_POLICY_H

#include "engine/version/version.h"

/* A log, a flush and one merge already write each byte three times, so runs are left to gather. */
#define OG_CROWDED_RUNS 24

typedef enum og_merge_goal {
    OG_GOAL_DUE,     /* only what pays */
    OG_GOAL_SETTLE,  /* one run, if the upper runs hold over a quarter of the bytes */
    OG_GOAL_COMPACT, /* one run, with nothing dead in it */
    OG_GOAL_COUNT
} og_merge_goal;

typedef struct og_merge_terms {
    og_merge_goal goal;
    uint64_t wasted_ns;        /* by reads, on runs and rows that a merge would remove */
    uint64_t small_bytes;      /* a merge of less is cheap enough to make for tidiness */
    uint64_t file_bytes;       /* of a file that the merge writes */
    uint64_t next_file_number; /* when the goal was taken up */
    bool is_disk_full;
    bool only_sweeps; /* the rows have been merged as the goal asks */
} og_merge_terms;

/* Neighbouring runs to merge. New runs arrive on top, so it counts from the bottom. */
typedef struct og_merge_plan {
    uint32_t older_count, count;
    uint64_t cost_bytes;
    bool is_join; /* two runs that do not overlap, whose files need only be listed together */
    bool repays_waste;
    bool is_sweep; /* it is of use only if it empties a value file */
} og_merge_plan;

static inline og_run *const *og_merge_plan_runs(const og_merge_plan *plan, const og_tree *tree) {
    return tree->runs + tree->run_count - plan->older_count - plan->count;
}

/* An estimate of what merging all its runs would free, or turn into garbage in value files. */
uint64_t og_tree_dead_bytes(const og_tree *tree);

/* False if nothing is to be merged. */
bool og_merge_plan_for(const og_tree *tree, og_merge_terms terms, og_merge_plan *plan);

/* The merge among the newest `count` runs that removes runs most cheaply. Needs two at least. */
og_merge_plan og_merge_plan_thinning(const og_tree *tree, uint32_t count);

#endif
