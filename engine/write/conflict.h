/* Transactions are serializable because each commits only if all that it read is still so: it might
 * as well have run at the moment of its commit. */
#ifndef OG_ENGINE_WRITE_CONFLICT_H
#define OG_ENGINE_WRITE_CONFLICT_H

#include "engine/read/row_cache.h"
#include "engine/version/view.h"

/* What a transaction read, as a batch: a delete stands for a key and an erasure for a span. */
typedef struct og_read_set {
    og_snapshot snapshot;
    og_batch batch;
    uint64_t commit_count;     /* the store's, no later than the snapshot */
    _Atomic size_t *all_bytes; /* of all the store's read sets, which share one limit */
    bool is_everything;        /* it read more than could be listed */
} og_read_set;

/* Also lets go of the snapshot. */
void og_read_set_clear(og_read_set *reads);

void og_read_set_add_key(og_read_set *reads, uint32_t space_id, og_slice key);

/* The keys from `first` through `last`, which may be OG_END. */
void og_read_set_add_keys(og_read_set *reads, uint32_t space_id, og_slice first, og_slice last);

static inline bool og_read_set_is_empty(const og_read_set *reads) {
    return reads->batch.totals.bytes == 0 && !reads->is_everything;
}

/* Whether a memtable's writes from the time `since` on touch what was read. By its writer only. */
og_status og_read_set_is_touched(const og_read_set *reads, og_memtable *memtable, uint32_t since,
                                 bool *touched);

/* OG_CONFLICT unless the reads hold in `now`, the newest snapshot. By the store's writer only. */
og_status og_read_set_validate(const og_read_set *reads, og_snapshot now, og_caches *caches);

#endif
