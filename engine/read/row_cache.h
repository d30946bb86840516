/* Hot rows, kept after their pages are gone: they pack some thirty times as densely.
 *
 * A row is filed under its page's id and its key. Pages never change, so nothing is ever
 * invalidated. The cache is asked only after the page cache has missed, and fills only once that
 * has had to evict, so it costs nothing while all pages fit. Scans never touch it.
 *
 * Rows lie end to end in blocks, which wait in an LRU queue. A hit sets the row's reference bit.
 * When a block reaches the end of the queue its referenced rows close up and stay. */
#ifndef OG_ENGINE_READ_ROW_CACHE_H
#define OG_ENGINE_READ_ROW_CACHE_H

#include "pager/pager.h"

typedef struct og_row_block og_row_block;

typedef struct og_row_cache {
    og_pager *pager;
    _Atomic size_t held_bytes;
    _Atomic uint64_t hits;
    pthread_mutex_t mutex;
    og_lru blocks;
    og_row_block *filling;
    og_region buckets;
    bool is_growing;
} og_row_cache;

void og_row_cache_init(og_row_cache *cache, og_pager *pager);
void og_row_cache_destroy(og_row_cache *cache);

/* None of these may be called inside an epoch. `hash` is og_key_hash(key). */
og_status og_row_cache_get(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                           og_buffer *value);

/* Offers a row whose page had to be read. A full cache admits it on its second recent offer. */
void og_row_cache_offer(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                        og_slice value);

/* Gives a block back to the budget, if it has one. */
bool og_row_cache_shrink(og_row_cache *cache);

#endif
