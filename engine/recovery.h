/* Turning a manifest and its logs into a view: at every open, and when a reader refreshes. */
#ifndef OG_ENGINE_RECOVERY_H
#define OG_ENGINE_RECOVERY_H

#include "engine/db.h"

/* Also readies the logs for writing, and clears away what a crash left. If the disk will not take
 * the repairs, the store still opens, for reading. `is_new` if this handle has just created it. */
og_status og_recover_writer(og_db *db, bool is_new);

/* Writes nothing, and is safe beside a live writer. Only under write_mutex. */
og_status og_recover_reader(og_db *db);

#endif
