/* One space of a memtable in key order. */
#ifndef OG_ENGINE_MEMTABLE_MEMTABLE_SOURCE_H
#define OG_ENGINE_MEMTABLE_MEMTABLE_SOURCE_H

#include "engine/memtable/memtable.h"
#include "engine/rows/merger.h"

/* Adds sources for what lies below the mark: none if there is nothing. They keep the memtable
 * alive. */
og_status og_memtable_add_sources(og_memtable *memtable, uint32_t mark, uint32_t space,
                                  og_merger *merger);

/* Whether any write from the time `since` on touched a span. */
og_status og_memtable_touches(og_memtable *memtable, uint32_t since, uint32_t space, og_span span,
                              bool *touches);

/* Adds the number of a span's keys, and an estimate of their bytes. */
og_status og_memtable_estimate(og_memtable *memtable, uint32_t space, og_span span, uint64_t *rows,
                               uint64_t *bytes);

/* The key that lies about `share`, below 1, of the way through a space's keys; empty if none. */
og_status og_memtable_key_at(og_memtable *memtable, uint32_t space, double share, og_key_copy *key);

#endif
