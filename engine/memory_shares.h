/* How the one budget is divided. Writes take what they need up to their shares; of the rest, index
 * pages outrank filters, which outrank rows and data pages. */
#ifndef OG_ENGINE_MEMORY_SHARES_H
#define OG_ENGINE_MEMORY_SHARES_H

#include "engine/db.h"

/* The store's og_budget.reclaim. */
bool og_reclaim_memory(void *context);

/* The limit of the next memtable, given that `replaced_bytes` of the memory in use are its
 * forerunner's. Two must fit: one fills while the other is flushed. */
size_t og_memtable_share_bytes(og_db *db, size_t replaced_bytes);

/* The largest that is ever given, whatever else is going on. */
size_t og_memtable_max_bytes(const og_db *db);

/* For sorting the rows of a bulk load. */
size_t og_bulk_share_bytes(og_db *db);

/* The most that one transaction's writes may need in a memtable. */
size_t og_txn_share_bytes(const og_db *db);

size_t og_filter_share_bytes(og_db *db);

#endif
