/* A log that is mostly one space's large values becomes a value file of that space as it is
 * flushed, so those values are written only once. */
#ifndef OG_ENGINE_BACKGROUND_KEPT_LOG_H
#define OG_ENGINE_BACKGROUND_KEPT_LOG_H

#include "engine/write/new_runs.h"

/* For the log that has just ended, and its memtable. Leaves `kept` zeroed if the log is not worth
 * keeping, or the file system cannot give it a second name.  */
og_status og_log_keep(og_db *db, const og_version *version, og_memtable *memtable,
                      og_kept_log *kept);

#endif
