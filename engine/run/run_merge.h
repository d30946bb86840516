/* Merges neighbouring runs in steps. In a step, each thread writes about one file.
 *
 * M1: after every step, `runs` read exactly as the inputs did. Each step can therefore be made
 *     durable, the files that it has used up can go, and the merge can be left off at any point.
 */
#ifndef OG_ENGINE_RUN_RUN_MERGE_H
#define OG_ENGINE_RUN_RUN_MERGE_H

#include "engine/run/run_writer.h"

typedef struct og_run_merge {
    og_run_writer writer;
    /* Newest first: the output so far, then what is left of each input. Any may be NULL. */
    og_run **runs;
    size_t count;
    uint64_t input_bytes, hiding_bytes;
    size_t thread_count; /* the most that the next step uses, with the caller's; 1 at first */
    bool is_done;        /* only the output is left */
} og_run_merge;

/* Takes references of its own. Close the merge even if this fails. */
og_status og_run_merge_open(og_run_merge *merge, og_run_writer writer, og_run *const *inputs,
                            size_t count);

/* After a failure, only closing may follow. */
og_status og_run_merge_step(og_run_merge *merge);

void og_run_merge_close(og_run_merge *merge);

#endif
