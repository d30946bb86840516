/* Finds keys that cut a merge into parts of about equal size, for threads to share. */
#ifndef OG_ENGINE_RUN_RUN_SPLIT_H
#define OG_ENGINE_RUN_RUN_SPLIT_H

#include "engine/run/run.h"

/* A key above `from` such that the runs, any of which may be NULL, hold about `bytes` between the
 * two and at least as much after it. False if none is found, or it would cut a file that a merge
 * could adopt. */
bool og_runs_split(og_run *const *runs, size_t count, og_slice from, uint64_t bytes,
                   og_key_copy *key);

#endif
