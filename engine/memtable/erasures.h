/* A memtable's erasures. They overlap freely and each snapshot sees its own share, yet finding the
 * newest one over a key must not mean reading them all.
 *
 * So they form a Fenwick tree in the arena: the k-th erasure carries the last lowbit(k) of them,
 * flattened to sorted, disjoint fragments. Any snapshot's erasures are then log k such lists. */
#ifndef OG_ENGINE_MEMTABLE_ERASURES_H
#define OG_ENGINE_MEMTABLE_ERASURES_H

#include "engine/memtable/arena.h"
#include "engine/rows/source.h"

/* The most arena that `count` erasures take after `earlier` others, apart from their keys. */
size_t og_erasures_need_bytes(size_t earlier, size_t count);

/* An erasure is named by its offset, and stands for itself and all before it. 0 is none. */
uint32_t og_erasures_add(og_arena *arena, uint32_t newest, uint32_t space, og_span span);
uint32_t og_erasures_below(const og_arena *arena, uint32_t newest, uint32_t mark);

/* The time of the newest erasure that covers a key, or 0. */
uint32_t og_erasures_time(const og_arena *arena, uint32_t newest, uint32_t space, og_slice key);

/* Whether an erasure from the time `since` on meets a span. */
bool og_erasures_touch(const og_arena *arena, uint32_t newest, uint32_t since, uint32_t space,
                       og_span span);

/* As a source's find_erasure. */
bool og_erasures_find(const og_arena *arena, uint32_t newest, uint32_t space, og_slice key,
                      og_direction direction, og_span *span);

#endif
