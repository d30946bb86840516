/* Committing. Threads queue up, and whoever is first commits for all that are waiting: one record,
 * one sync.
 *
 * D1: a commit is visible, in any process, only once its record is in the log; and unless the store
 *     has no_sync, only once that is durable.
 * D2: a failed sync of the log is never retried. The store takes no writes until it is reopened.
 */
#ifndef OG_ENGINE_WRITE_COMMIT_H
#define OG_ENGINE_WRITE_COMMIT_H

#include "engine/write/conflict.h"
#include "engine/write/install.h"
#include "engine/write/write_set.h"

/* `reads` may be NULL. Both sets are used up. */
og_status og_commit(og_db *db, og_write_set *writes, og_read_set *reads);

/* Commits runs, as newer than all that is in the log. Only under write_mutex. */
og_status og_commit_change(og_db *db, og_change change);

/* Only under write_mutex. */
og_status og_sync_logs(og_db *db);

#endif
