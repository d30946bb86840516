/* One account for all the memory that a store holds.
 *
 * B1: work that must go on (memtables, merges, transactions) charges what it needs, and is bounded
 *     by its own share of the limit. Caches take only what is left, and give it back on demand.
 * B2: a charge may wait for readers, so it is never made inside an epoch or under a cache's lock.
 */
#ifndef OG_PAGER_BUDGET_H
#define OG_PAGER_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct og_budget {
    size_t limit_bytes;
    _Atomic size_t used_bytes;
    /* Makes the caches release something. Returns false if they have nothing left. May be NULL. */
    bool (*reclaim)(void *context);
    void *reclaim_context;
} og_budget;

/* Always succeeds, shrinking the caches to stay within the limit. */
void og_budget_charge(og_budget *budget, size_t bytes);

/* Succeeds only if the bytes are free now. */
bool og_budget_try_charge(og_budget *budget, size_t bytes);

void og_budget_release(og_budget *budget, size_t bytes);

static inline bool og_budget_is_overdrawn(og_budget *budget) {
    return atomic_load_explicit(&budget->used_bytes, memory_order_relaxed) > budget->limit_bytes;
}

#endif
