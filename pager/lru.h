/* An LRU queue over links that its items embed. A hit only sets a bit, with no lock; the queue
 * reorders when it looks for a victim. Its owner serialises everything else. */
#ifndef OG_PAGER_LRU_H
#define OG_PAGER_LRU_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OG_CONTAINER_OF(pointer, type, member)                                                     \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

typedef struct og_lru_link {
    struct og_lru_link *newer, *older;
    atomic_bool referenced;
    uint8_t tag; /* the owner's to use */
} og_lru_link;

/* A zeroed queue is empty. */
typedef struct og_lru {
    og_lru_link *newest, *oldest;
    size_t count;
} og_lru;

/* Reads before it writes, so that a hot item's cache line stays shared between processors. */
static inline void og_lru_touch(og_lru_link *link) {
    if (!atomic_load_explicit(&link->referenced, memory_order_relaxed))
        atomic_store_explicit(&link->referenced, true, memory_order_relaxed);
}

/* Adds an item as the newest, not yet referenced. */
void og_lru_add(og_lru *queue, og_lru_link *link);
void og_lru_remove(og_lru *queue, og_lru_link *link);

/* Removes and returns the least recently used item that `claim` accepts, or NULL if it accepts
 * none. A null `claim` accepts any. */
og_lru_link *og_lru_evict(og_lru *queue, bool (*claim)(og_lru_link *link));

#endif
