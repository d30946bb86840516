/* Reading a log back, and making it fit to append to. */
#ifndef OG_ENGINE_LOG_LOG_REPLAY_H
#define OG_ENGINE_LOG_LOG_REPLAY_H

#include "engine/log/batch.h"

typedef struct og_replay {
    og_budget *budget;
    /* NULL only verifies the records. */
    og_status (*apply)(void *context, og_slice writes, const og_write_totals *totals);
    void *context;
} og_replay;

/* Applies the whole records from the log's end up to `limit`, moving the end. It raises `synced` to
 * the highest mark below the limit, and fails if the records stop short of that (L2). `before` is
 * the log that this one continues, already replayed, or NULL. */
og_status og_log_replay(og_log *log, const og_log *before, uint64_t limit, const og_replay *replay);

/* Cuts off a torn tail and makes the rest durable. It rewrites the part that no mark confirms,
 * since after a failed sync Linux keeps such pages in memory without ever writing them. */
og_status og_log_repair(og_log *log, og_budget *budget);

#endif
