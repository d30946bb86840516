/* One account for all the memory that a store holds.
 *
 * B1: work that must go on (memtables, merges, transactions) charges what it needs, and is bounded
 *     by its own share of the limit. Caches take only what is left, and give it back on demand.
 * B2: a charge may wait for readers, so it is never made inside an epoch or under a cache's lock.
 * B3: a mapped file becomes resident as it is read, so it is charged whole from its first read
 * until its pages are dropped. That happens when others are read, or when nothing else can give
 * way.
 */
#ifndef OG_PAGER_BUDGET_H
#define OG_PAGER_BUDGET_H

#include "pager/lru.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Enough for one snapshot: the memtable that was filling, and the one that was being flushed. */
#define OG_RESIDENT_MAPPINGS 2

typedef struct og_budget {
    size_t limit_bytes;
    _Atomic size_t used_bytes;
    /* The most that open cursors and loans keep from being reclaimed. */
    _Atomic size_t pinned_bytes;
    _Atomic size_t load_count; /* of bulk loads, which divide one share */
    /* Makes the caches release something. Returns false if they have nothing left. May be NULL. */
    bool (*reclaim)(void *context);
    void *reclaim_context;
    pthread_mutex_t mapping_mutex;
    og_lru mappings;
} og_budget;

/* Its owner sets `drop_pages`, which must leave it readable. */
typedef struct og_mapping {
    og_lru_link link;
    _Atomic size_t charged_bytes;
    void (*drop_pages)(struct og_mapping *mapping);
} og_mapping;

/* Always succeeds, shrinking the caches to stay within the limit. */
void og_budget_charge(og_budget *budget, size_t bytes);

/* Succeeds only if the bytes are free now. */
bool og_budget_try_charge(og_budget *budget, size_t bytes);

void og_budget_release(og_budget *budget, size_t bytes);

/* Call before reading a mapping (B3), and og_budget_forget_mapping() before unmapping it. */
void og_budget_admit_mapping(og_budget *budget, og_mapping *mapping, size_t bytes);
void og_budget_forget_mapping(og_budget *budget, og_mapping *mapping);

/* Drops the oldest mapping's pages, unless only `kept` mappings are resident. */
bool og_budget_drop_mapping(og_budget *budget, size_t kept);

static inline bool og_budget_is_overdrawn(og_budget *budget) {
    return atomic_load_explicit(&budget->used_bytes, memory_order_relaxed) > budget->limit_bytes;
}

#endif
