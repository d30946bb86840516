/* Verifies a run file against itself and its entry in the manifest. */
#ifndef OG_ENGINE_RUN_RUN_CHECK_H
#define OG_ENGINE_RUN_RUN_CHECK_H

#include "engine/run/run_file.h"

typedef struct og_check_hooks {
    void (*report)(void *context, uint64_t bytes); /* that were read since the last call */
    og_status (*check_value)(void *context, const og_row *row); /* whose `values` is not set */
    void *context;
} og_check_hooks;

/* Reads a whole file past the cache. It verifies every page, the order of the rows, and that the
 * index and the filter find each key. Of a value file it verifies what no row speaks for. */
og_status og_run_file_check(og_run_file *file, size_t buffer_bytes, og_check_hooks hooks);

#endif
