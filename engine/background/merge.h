/* Gives each space its turns under the merge policy. Only the merger changes or removes a space's
 * runs; all others add theirs on top. */
#ifndef OG_ENGINE_BACKGROUND_MERGE_H
#define OG_ENGINE_BACKGROUND_MERGE_H

#include "engine/db.h"

/* The merger's og_work. While it is being stopped it makes only the merges that are cheap or
 * overdue, so that a store which is never open for long stays in shape too. */
bool og_merge_work(void *context);

/* Waits until a goal is met and the merges then due are made. */
og_status og_merge_await(og_db *db, og_merge_goal goal);

#endif
