/* Verifies a run file against itself and its entry in the manifest. */
#ifndef OG_ENGINE_RUN_RUN_CHECK_H
#define OG_ENGINE_RUN_RUN_CHECK_H

#include "engine/run/run_file.h"

/* Reads every page from the file, through a buffer of `buffer_bytes`. `report` hears of the bytes
 * done since its last call. */
og_status og_run_file_check(og_run_file *file, size_t buffer_bytes,
                            void (*report)(void *context, uint64_t bytes), void *context);

#endif
