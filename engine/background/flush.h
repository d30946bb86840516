/* Freezing the memtable, and writing frozen ones out as runs. */
#ifndef OG_ENGINE_BACKGROUND_FLUSH_H
#define OG_ENGINE_BACKGROUND_FLUSH_H

#include "engine/db.h"

/* The flusher's og_work. */
bool og_flush_work(void *context);

/* Waits until nothing is frozen. A flush that has not begun, or had failed, is made on this thread.
 * Only under write_mutex. */
og_status og_flush_await(og_db *db);

/* Moves on to the spare log and a new memtable with room for `totals`, after awaiting the last
 * flush. Only under write_mutex. */
og_status og_freeze_memtable(og_db *db, const og_write_totals *totals);

/* Puts all commits so far in runs. Only under write_mutex. */
og_status og_flush_all(og_db *db);

#endif
