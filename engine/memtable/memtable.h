/* The newest writes of all spaces, in memory. One thread writes while any number read.
 *
 * A write costs an append and a hash table entry. Key order is worked out when a cursor or a flush
 * asks for it or a processor is idle, as a few sorted segments. A cursor's are each much shorter
 * than the one before. */
#ifndef OG_ENGINE_MEMTABLE_MEMTABLE_H
#define OG_ENGINE_MEMTABLE_MEMTABLE_H

#include "engine/log/batch.h"
#include "engine/memtable/arena.h"
#include "engine/refs.h"

#define OG_MAX_SEGMENTS 12

/* The first records of some keys, in key order. */
typedef struct og_segment {
    og_refs refs;
    uint32_t count;
    og_region records;
} og_segment;

typedef struct og_key_table og_key_table;

typedef struct og_memtable {
    _Atomic uint32_t mark; /* below it lie whole commits */
    _Atomic uint32_t newest_erasure;
    _Atomic(og_key_table *) table;
    og_arena arena;

    /* The writer's. */
    og_region table_memory;
    size_t limit_bytes;
    uint32_t erasure_count;
    _Atomic uint32_t key_count, delete_count;

    pthread_mutex_t order_mutex;
    og_segment *segments[OG_MAX_SEGMENTS];
    uint32_t segment_count, ordered_mark;
    uint32_t early_segment_count; /* sorted ahead since a cursor last asked */
    bool is_order_final;
    og_refs refs;

    _Atomic size_t paged_out_bytes; /* once this is set, the two below are too */
    uint32_t final_segment_count;
    og_mapping mapping;
} og_memtable;

/* The memory that writes would take in a new memtable, sorting included. */
size_t og_memtable_need_bytes(const og_write_totals *totals);

/* `limit_bytes`, under 4 GiB, bounds the memory, which is taken as needed. */
og_status og_memtable_new(og_budget *budget, size_t limit_bytes, size_t expected_keys,
                          og_memtable **memtable);

/* Both take NULL. */
og_memtable *og_memtable_ref(og_memtable *memtable);
void og_memtable_unref(og_memtable *memtable);

bool og_memtable_has_room(const og_memtable *memtable, const og_write_totals *totals);

/* The part of a write that can fail; then the part that cannot, which readers see all at once.
 * `log_offset` is where the writes lie in the log that this memtable will end with, or 0. */
og_status og_memtable_prepare(og_memtable *memtable, const og_write_totals *totals);
void og_memtable_apply(og_memtable *memtable, og_slice writes, uint32_t log_offset);

static inline uint32_t og_memtable_mark(const og_memtable *memtable) {
    return atomic_load_explicit(&memtable->mark, memory_order_acquire);
}

/* Fills in all of `row` but the key, and returns the time of the write; or 0 if nothing below the
 * mark wrote or erased the key. `hash` is og_key_hash(key). Only inside an epoch, or by the writer.
 */
uint32_t og_memtable_find(const og_memtable *memtable, uint32_t mark, uint32_t space, og_slice key,
                          uint64_t hash, og_row *row);

/* The same, for the key of the first record at `first`. `erasure` is the newest below the mark. */
uint32_t og_memtable_read(const og_memtable *memtable, uint32_t mark, uint32_t erasure,
                          uint32_t first, og_row *row);

void og_memtable_prefetch(const og_memtable *memtable, uint32_t space, uint64_t hash);

/* Gives references to segments that hold every key below the mark, and perhaps later ones. */
og_status og_memtable_order(og_memtable *memtable, uint32_t mark,
                            og_segment *segments[OG_MAX_SEGMENTS], size_t *count);
void og_segment_unref(og_segment *segment);

/* Sorts the new keys as a segment of their own, to spare the flush that work. */
void og_memtable_sort_ahead(og_memtable *memtable);

/* Finishes the order of a memtable that will take no more writes, with up to so many further
 * threads. Gives the number of segments, or 0 if it failed. */
size_t og_memtable_sort(og_memtable *memtable, size_t helper_count);

/* The memory now charged for its rows. */
size_t og_memtable_bytes(const og_memtable *memtable);

/* Leaves a memtable that will take no more writes to the OS cache; see og_folder_page_out(). */
void og_memtable_page_out(og_memtable *memtable, og_folder *folder, bool use_temporary_folder);

/* If it is paged out, drops the pages that reading it has brought back. */
void og_memtable_let_go(og_memtable *memtable);

#endif
