/* Hot rows, kept after their pages are gone: they pack some thirty times as densely.
 *
 * A row is filed under its page's id and its key. Pages never change, so nothing is ever
 * invalidated. The cache is asked only after the page cache has missed, and fills only once that
 * has had to evict, so it costs nothing while all pages fit. Scans never touch it.
 *
 * Rows lie end to end in blocks, which wait in an LRU queue. A hit sets the row's reference bit.
 * When a block reaches the end of the queue its referenced rows close up and stay.
 *
 * A second cache of the kind holds large values, each in one piece so that it can be lent. A block
 * with a value on loan is pinned, and stays as it is. */
#ifndef OG_ENGINE_READ_ROW_CACHE_H
#define OG_ENGINE_READ_ROW_CACHE_H

#include "pager/pager.h"

typedef struct og_row_block og_row_block;

typedef struct og_row_cache {
    og_pager *pager;
    size_t budget_bytes_per_bucket;
    _Atomic size_t held_bytes;
    _Atomic uint64_t hits;
    _Atomic uint64_t aged_bytes; /* it next ages once the page cache has evicted more than this */
    pthread_mutex_t mutex;
    og_lru blocks;
    og_row_block *filling;
    og_region buckets;
    bool is_growing;
} og_row_cache;

typedef struct og_caches {
    og_row_cache rows, values;
} og_caches;

static inline size_t og_caches_bytes(const og_caches *caches) {
    return atomic_load(&caches->rows.held_bytes) + atomic_load(&caches->values.held_bytes);
}

void og_row_cache_init(og_row_cache *cache, og_pager *pager, bool is_for_large_values);
void og_row_cache_destroy(og_row_cache *cache);

/* None of these may be called inside an epoch. `hash` is og_key_hash(key). */
og_status og_row_cache_get(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                           og_buffer *value);

/* Offers a row whose page had to be read. A full cache admits it on its second recent offer. */
void og_row_cache_offer(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                        og_slice value);

/* The same two for large values. A value stays where it is until `*pin` is unpinned; but if too
 * much is pinned, that is NULL and the value is copied to `storage`. */
og_status og_row_cache_lend(og_row_cache *cache, og_slice key, uint64_t hash, og_buffer *storage,
                            og_slice *value, og_row_block **pin);
void og_row_cache_offer_large(og_row_cache *cache, og_slice key, uint64_t hash, og_slice value,
                              bool may_replace);

/* Takes NULL. */
void og_row_cache_unpin(og_row_cache *cache, og_row_block *pin);

/* Lets pages win memory back from large values: for each block's worth that they have had to evict,
 * the oldest block goes, unless it was hit. Call it after reading pages. */
void og_row_cache_age(og_row_cache *cache);

/* Gives a block back to the budget, if it has one. */
bool og_row_cache_shrink(og_row_cache *cache);

#endif
