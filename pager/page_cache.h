/* The page cache: verified pages in frames that take whatever the budget has left.
 *
 * Each open file gets a range of page ids that is never used again, and an id's low bits pick its
 * bucket. While a store fits the cache the buckets are therefore a plain array of its pages; when
 * it does not, they are a hash table whose size depends on the budget alone.
 *
 * C1: a page found inside an epoch stays readable until the epoch is left.
 * C2: a pinned page stays readable until it is unpinned.
 * C3: index pages outrank filter pages, which outrank data pages.
 */
#ifndef OG_PAGER_PAGE_CACHE_H
#define OG_PAGER_PAGE_CACHE_H

#include "pager/lru.h"
#include "pager/page.h"
#include "pager/region.h"

#include <pthread.h>

typedef enum og_page_rank {
    OG_RANK_DATA,
    OG_RANK_FILTER,
    OG_RANK_INDEX,
    OG_RANK_COUNT
} og_page_rank;

typedef struct og_frame {
    og_lru_link link;
    uint64_t page_id;
    _Atomic uint32_t next; /* in its bucket; like a bucket, a frame's position plus one, or 0 */
    _Atomic uint32_t pins;
} og_frame;

typedef struct og_frame_chunk og_frame_chunk;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): readers' lines are never written */
typedef struct og_page_cache {
    /* Constant once made. */
    _Atomic uint32_t *buckets;
    uint64_t bucket_mask;
    og_frame *frames;
    uint8_t *pages;
    og_frame_chunk *chunks;
    size_t chunk_count, chunk_frames;
    og_budget *budget;
    og_region memory;

    _Alignas(OG_CACHE_LINE_BYTES) pthread_mutex_t mutex;
    og_lru ranks[OG_RANK_COUNT];
    og_lru free;
    og_lru cooling; /* evicted, but perhaps still being read */
    uint64_t cooling_epoch;
    _Atomic uint64_t next_page_id;
    _Atomic size_t held_bytes;
    _Atomic size_t rank_pages[OG_RANK_COUNT];
    _Atomic uint64_t evicted_pages; /* to make room for others */
    size_t reached_frames;          /* no later one has ever had memory */
} og_page_cache;

og_status og_page_cache_init(og_page_cache *cache, og_budget *budget);
void og_page_cache_destroy(og_page_cache *cache);

/* The first of `count` new page ids. */
uint64_t og_page_cache_new_ids(og_page_cache *cache, uint32_t count);

/* The position plus one of the frame that holds a page, or 0. Only inside an epoch. */
static inline uint32_t og_page_cache_locate(const og_page_cache *cache, uint64_t page_id) {
    uint32_t slot = atomic_load(&cache->buckets[page_id & cache->bucket_mask]);
    while (slot != 0 && OG_UNLIKELY(cache->frames[slot - 1].page_id != page_id))
        slot = atomic_load(&cache->frames[slot - 1].next);
    return slot;
}

/* The page, or NULL. Only inside an epoch (C1). */
static inline const uint8_t *og_page_cache_find(const og_page_cache *cache, uint64_t page_id) {
    const uint32_t slot = og_page_cache_locate(cache, page_id);
    if (OG_UNLIKELY(slot == 0))
        return NULL;
    og_lru_touch(&cache->frames[slot - 1].link);
    return cache->pages + (slot - 1) * OG_PAGE_BYTES;
}

/* Where a page most likely lies. Good for prefetching only. */
static inline const uint8_t *og_page_cache_guess(const og_page_cache *cache, uint64_t page_id) {
    const uint32_t slot =
        atomic_load_explicit(&cache->buckets[page_id & cache->bucket_mask], memory_order_relaxed);
    return cache->pages + (slot - (slot != 0)) * OG_PAGE_BYTES;
}

#define OG_PAGE_LINES (OG_PAGE_BYTES / OG_CACHE_LINE_BYTES)

/* Asks at once for all that finding a page and reading its first lines will touch. */
static inline void og_page_cache_prefetch(const og_page_cache *cache, uint64_t page_id,
                                          size_t lines) {
    const uint8_t *page = og_page_cache_guess(cache, page_id);
    __builtin_prefetch(&cache->frames[(size_t)(page - cache->pages) / OG_PAGE_BYTES].page_id);
#pragma GCC unroll 8
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch(page + line * OG_CACHE_LINE_BYTES);
}

/* The page, pinned (C2), or NULL. Not inside an epoch. A scan passing through is no `hit`. */
const uint8_t *og_page_cache_pin(og_page_cache *cache, uint64_t page_id, bool hit);

/* Takes NULL. */
void og_page_cache_unpin(og_page_cache *cache, const uint8_t *page);

/* Takes up to `wanted` frames to read into, and at least one. Each is then published or returned.
 */
og_status og_page_cache_take(og_page_cache *cache, uint8_t **frames, size_t wanted, size_t *taken);
void og_page_cache_return(og_page_cache *cache, const uint8_t *frame);

/* Enters a filled frame. Returns the page, pinned: another thread's copy if it came first. */
const uint8_t *og_page_cache_publish(og_page_cache *cache, const uint8_t *filled, uint64_t page_id,
                                     og_page_rank rank);

/* Evicts a range of pages, except any that are pinned. */
void og_page_cache_forget(og_page_cache *cache, uint64_t first_page_id, uint32_t count);

/* Gives a chunk of memory back to the budget, unless only `keep_bytes` are left or all is pinned.
 */
bool og_page_cache_shrink(og_page_cache *cache, size_t keep_bytes);

/* The memory of the cached index and filter pages. */
size_t og_page_cache_guide_bytes(const og_page_cache *cache);

#endif
