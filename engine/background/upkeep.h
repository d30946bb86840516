/* The keeper's chores: loading filters, sorting ahead of a flush, deleting obsolete files, and
 * flushing a memtable whose deletes are holding on to disk space or slowing cursors. */
#ifndef OG_ENGINE_BACKGROUND_UPKEEP_H
#define OG_ENGINE_BACKGROUND_UPKEEP_H

#include "engine/db.h"

#define OG_MANY_DELETES 1024

static inline bool og_memtable_frees_much(const og_memtable *memtable) {
    return atomic_load(&memtable->newest_erasure) != 0 ||
           atomic_load(&memtable->delete_count) >= OG_MANY_DELETES;
}

/* Raises one of the store's flags for the keeper. */
static inline void og_upkeep_ask(og_db *db, atomic_bool *flag) {
    if (!atomic_load(flag) && !atomic_exchange(flag, true))
        (void)og_worker_wake(&db->keeper);
}

/* The keeper's og_work. */
bool og_upkeep_work(void *context);

#endif
