/* What a commit waits for, or is refused for: merges that lag, room on the disk, and room in the
 * memtable. Writers are slowed a little at a time, so that no one commit takes long. Only under
 * write_mutex. */
#ifndef OG_ENGINE_WRITE_ADMISSION_H
#define OG_ENGINE_WRITE_ADMISSION_H

#include "engine/db.h"

/* Puts a batch in the log, unsynced, and readies the memtable for it. */
og_status og_admit_batch(og_db *db, og_batch *batch);

/* For runs that are already written. */
og_status og_admit_runs(og_db *db);

#endif
