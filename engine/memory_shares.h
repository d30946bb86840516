/* How the one budget is divided. Writes take what they need up to their shares; of the rest, index
 * pages outrank filters, which outrank rows and data pages. */
#ifndef OG_ENGINE_MEMORY_SHARES_H
#define OG_ENGINE_MEMORY_SHARES_H

#include "engine/db.h"

/* The store's og_budget.reclaim. */
bool og_reclaim_memory(void *context);

void og_old_view_admit(og_db *db, const og_view *view);

/* Call before reading a snapshot that may be old, and not inside an epoch. It charges for any
 * memtables of it that were moved to files. */
static inline void og_snapshot_admit(og_db *db, og_snapshot snapshot) {
    if (OG_UNLIKELY(snapshot.view != atomic_load(&db->view)))
        og_old_view_admit(db, snapshot.view);
}

/* The limit of the next memtable, given that `replaced_bytes` of the memory in use are its
 * forerunner's. Two must fit: one fills while the other is flushed. */
size_t og_memtable_share_bytes(og_db *db, size_t replaced_bytes);

/* The largest that is ever given, whatever else is going on. */
size_t og_memtable_max_bytes(const og_db *db);

/* For sorting the rows of a bulk load. */
size_t og_bulk_share_bytes(og_db *db);

/* That share is what was spare at one moment, and others may have counted on the same. True if a
 * load should write out its rows now. */
bool og_bulk_is_crowded_out(og_db *db, size_t held_bytes);

/* The most that one transaction's writes may need in a memtable. */
size_t og_txn_share_bytes(const og_db *db);

/* Counts what a cursor on this tree, which may be NULL, will hold, and sets `*bytes` for the
 * release. OG_TOO_BIG if other cursors have taken the room. */
og_status og_cursor_share_claim(og_db *db, const og_tree *tree, size_t *bytes);
void og_cursor_share_release(og_db *db, size_t *bytes);

size_t og_filter_share_bytes(og_db *db);

#endif
