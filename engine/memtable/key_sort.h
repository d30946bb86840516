/* Sorts an arena's keys by space and key, with an in-place radix sort. */
#ifndef OG_ENGINE_MEMTABLE_KEY_SORT_H
#define OG_ENGINE_MEMTABLE_KEY_SORT_H

#include "engine/memtable/arena.h"

/* The working memory of a sort, for each key. */
#define OG_SORT_ITEM_BYTES 16

/* `records` are the first records of distinct keys. Up to `helper_count` further threads take part.
 */
og_status og_keys_sort(const og_arena *arena, uint32_t *records, size_t count, size_t helper_count);

#endif
