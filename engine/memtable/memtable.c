#include "engine/memtable/memtable.h"

#include "engine/memtable/erasures.h"
#include "engine/memtable/key_sort.h"
#include "pager/epoch.h"

#include <stdlib.h>

#define MIN_SLOTS 32
#define PREFETCH_WRITES 16

/* Open addressing. A slot holds 32 bits of the hash above the key's first record, so that growing
 * the table never reads the arena. */
struct og_key_table {
    uint64_t mask;
    _Atomic uint64_t slots[];
};

static size_t slots_for(size_t keys) {
    return og_power_of_two(og_max(MIN_SLOTS, keys + keys / 3 + 1));
}

static uint32_t tag_of(uint32_t space, uint64_t hash) {
    return (uint32_t)hash + space * 0x9E3779B9U;
}

static size_t arena_need_bytes(size_t erasures_before, const og_write_totals *totals) {
    return totals->bytes + totals->rows * sizeof(og_record) +
           totals->bytes / OG_MIN_LOGGED_VALUE_BYTES * sizeof(uint32_t) +
           (totals->erasures ? og_erasures_need_bytes(erasures_before, totals->erasures) : 0);
}

static size_t key_need_bytes(size_t keys) {
    return slots_for(keys) * sizeof(uint64_t) + keys * (OG_SORT_ITEM_BYTES + sizeof(uint32_t));
}

size_t og_memtable_need_bytes(const og_write_totals *totals) {
    return OG_EMPTY_MARK + arena_need_bytes(0, totals) + key_need_bytes(totals->rows);
}

bool og_memtable_has_room(const og_memtable *memtable, const og_write_totals *totals) {
    return memtable->arena.end + arena_need_bytes(memtable->erasure_count, totals) +
               key_need_bytes(atomic_load(&memtable->key_count) + totals->rows) <=
           memtable->limit_bytes;
}

static void place(og_key_table *table, uint64_t slot) {
    uint64_t position = slot >> 32;
    while (atomic_load_explicit(&table->slots[position & table->mask], memory_order_relaxed) != 0)
        position++;
    atomic_store_explicit(&table->slots[position & table->mask], slot, memory_order_release);
}

static og_status resize_table(og_memtable *memtable, size_t slot_count) {
    og_region memory;
    OG_TRY(og_region_new(&memory, memtable->arena.memory.budget,
                         sizeof(og_key_table) + slot_count * sizeof(uint64_t)));
    og_key_table *table = memory.data;
    const og_key_table *old = atomic_load(&memtable->table);
    table->mask = slot_count - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        const uint64_t slot = atomic_load_explicit(&old->slots[i], memory_order_relaxed);
        if (slot != 0)
            place(table, slot);
    }
    atomic_store(&memtable->table, table);
    if (old)
        og_epoch_synchronize();
    og_region_free(&memtable->table_memory);
    memtable->table_memory = memory;
    return OG_OK;
}

og_status og_memtable_new(og_budget *budget, size_t limit_bytes, size_t expected_keys,
                          og_memtable **memtable) {
    og_memtable *made = *memtable = malloc(sizeof *made);
    if (!made)
        return og_fail_memory();
    *made = (og_memtable){.mark = OG_EMPTY_MARK,
                          .arena = {.memory.budget = budget, .end = OG_EMPTY_MARK},
                          .limit_bytes = limit_bytes,
                          .order_mutex = PTHREAD_MUTEX_INITIALIZER,
                          .ordered_mark = OG_EMPTY_MARK,
                          .refs = 1};
    const og_status status =
        resize_table(made, slots_for(og_min(expected_keys, limit_bytes / 128)));
    if (status != OG_OK) {
        og_memtable_unref(made);
        *memtable = NULL;
    }
    return status;
}

og_memtable *og_memtable_ref(og_memtable *memtable) {
    if (memtable)
        og_refs_take(&memtable->refs);
    return memtable;
}

void og_memtable_unref(og_memtable *memtable) {
    if (!memtable || !og_refs_drop(&memtable->refs))
        return;
    if (atomic_load(&memtable->paged_out_bytes) > 0)
        og_budget_forget_mapping(memtable->arena.memory.budget, &memtable->mapping);
    for (uint32_t i = 0; i < memtable->segment_count; i++)
        og_segment_unref(memtable->segments[i]);
    og_region_free(&memtable->table_memory);
    og_region_free(&memtable->arena.memory);
    free(memtable);
}

size_t og_memtable_bytes(const og_memtable *memtable) {
    const size_t keys = atomic_load(&memtable->key_count);
    return keys == 0 ? 0 : og_memtable_mark(memtable) + slots_for(keys) * sizeof(uint64_t);
}

void og_memtable_prefetch(const og_memtable *memtable, uint32_t space, uint64_t hash) {
    const og_key_table *table = atomic_load(&memtable->table);
    __builtin_prefetch((const void *)&table->slots[tag_of(space, hash) & table->mask]);
}

/* The key's first record, or 0. */
static inline uint32_t find_first(const og_memtable *memtable, uint32_t space, og_slice key,
                                  uint32_t tag) {
    const og_key_table *table = atomic_load(&memtable->table);
    for (uint64_t position = tag;; position++) {
        const uint64_t slot =
            atomic_load_explicit(&table->slots[position & table->mask], memory_order_acquire);
        if (slot == 0)
            return 0;
        if (slot >> 32 == tag) {
            const og_record *record = og_arena_at(&memtable->arena, (uint32_t)slot);
            if (record->space == space && og_key_equal(og_record_key(record), key))
                return (uint32_t)slot;
        }
    }
}

static uint32_t erased_at(uint32_t time, og_row *row) {
    row->kind = OG_ROW_ERASED;
    row->value = og_slice_of(NULL, 0);
    return time;
}

uint32_t og_memtable_read(const og_memtable *memtable, uint32_t mark, uint32_t erasure,
                          uint32_t first, og_row *row) {
    const og_arena *arena = &memtable->arena;
    const og_record *owner = og_arena_at(arena, first);
    uint32_t time = atomic_load_explicit(&owner->link, memory_order_acquire);
    while (time >= mark)
        time = atomic_load_explicit(&og_arena_at(arena, time)->link, memory_order_relaxed);
    if (OG_UNLIKELY(erasure > time)) {
        const uint32_t erased =
            og_erasures_time(arena, erasure, owner->space, og_record_key(owner));
        if (erased > time)
            return erased_at(erased, row);
    }
    og_record *record = og_arena_at(arena, time);
    row->kind = (og_row_kind)record->kind;
    row->value = og_slice_of(og_record_value(record), record->value_bytes);
    if (OG_UNLIKELY(row->kind == OG_ROW_LARGE)) {
        og_spilled_value spilled;
        memcpy(&spilled, row->value.data, sizeof spilled);
        row->value.size = OG_EXTENT_BYTES;
        row->values = spilled.values;
    } else if (og_record_has_log_offset(record)) {
        row->log_offset = og_load_u32((const uint8_t *)row->value.data + row->value.size);
    }
    return time;
}

uint32_t og_memtable_find(const og_memtable *memtable, uint32_t mark, uint32_t space, og_slice key,
                          uint64_t hash, og_row *row) {
    uint32_t erasure = atomic_load(&memtable->newest_erasure);
    if (OG_UNLIKELY(erasure != 0))
        erasure = og_erasures_below(&memtable->arena, erasure, mark);
    const uint32_t first = find_first(memtable, space, key, tag_of(space, hash));
    if (first != 0 && first < mark)
        return og_memtable_read(memtable, mark, erasure, first, row);
    return erasure == 0 ? 0
                        : erased_at(og_erasures_time(&memtable->arena, erasure, space, key), row);
}

/* Left to the first write, which many memtables never get. Until then no reader looks here. */
static og_status reserve_arena(og_memtable *memtable) {
    og_region memory;
    OG_TRY(og_region_reserve(&memory, memtable->arena.memory.budget, memtable->limit_bytes));
    memtable->arena.memory = memory;
    return OG_OK;
}

og_status og_memtable_prepare(og_memtable *memtable, const og_write_totals *totals) {
    if (OG_UNLIKELY(!memtable->arena.memory.data))
        OG_TRY(reserve_arena(memtable));
    const size_t slot_count = slots_for(atomic_load(&memtable->key_count) + totals->rows);
    if (slot_count > atomic_load(&memtable->table)->mask + 1)
        OG_TRY(resize_table(memtable, slot_count));
    og_region_use(&memtable->arena.memory,
                  memtable->arena.end + arena_need_bytes(memtable->erasure_count, totals));
    return OG_OK;
}

/* True if the key is new. */
static inline bool add_row(og_memtable *memtable, const og_write *write, uint32_t tag,
                           uint32_t log_offset) {
    og_arena *arena = &memtable->arena;
    const uint32_t first = find_first(memtable, write->space, write->key, tag);
    const uint32_t offset =
        og_arena_add(arena, first ? OG_RECORD_LATER : OG_RECORD_FIRST, write->space,
                     first ? og_slice_of(NULL, 0) : write->key, write->value.size);
    og_record *record = og_arena_at(arena, offset);
    record->kind = (uint8_t)write->kind;
    og_copy(og_record_value(record), write->value.data, write->value.size);
    if (og_record_has_log_offset(record))
        og_store_u32((uint8_t *)og_record_value(record) + write->value.size, log_offset);
    if (first) {
        _Atomic uint32_t *newest = &og_arena_at(arena, first)->link;
        atomic_init(&record->link, atomic_load_explicit(newest, memory_order_relaxed));
        atomic_store_explicit(newest, offset, memory_order_release);
    } else {
        atomic_init(&record->link, offset);
        place(atomic_load(&memtable->table), (uint64_t)tag << 32 | offset);
    }
    return first == 0;
}

static void add_erasure(og_memtable *memtable, const og_write *write) {
    atomic_store(&memtable->newest_erasure,
                 og_erasures_add(&memtable->arena, atomic_load(&memtable->newest_erasure),
                                 write->space, og_write_span(write)));
    memtable->erasure_count++;
}

static inline uint32_t log_offset_of(const og_write *write, og_slice writes, uint32_t start) {
    return start == 0 ? 0
                      : start + (uint32_t)((const uint8_t *)write->value.data -
                                           (const uint8_t *)writes.data);
}

void og_memtable_apply(og_memtable *memtable, og_slice writes, uint32_t log_offset) {
    uint32_t keys = atomic_load(&memtable->key_count),
             deletes = atomic_load(&memtable->delete_count);
    og_decoder decoder = og_decoder_of(writes);
    while (decoder.left > 0) {
        og_write ahead[PREFETCH_WRITES];
        uint64_t hashes[PREFETCH_WRITES];
        size_t count = 0;
        for (; count < PREFETCH_WRITES && og_batch_next(&decoder, &ahead[count]); count++) {
            hashes[count] = og_key_hash(ahead[count].key);
            og_memtable_prefetch(memtable, ahead[count].space, hashes[count]);
        }
        for (size_t i = 0; i < count; i++) {
            if (OG_UNLIKELY(ahead[i].kind == OG_ROW_ERASED))
                add_erasure(memtable, &ahead[i]);
            else
                keys += add_row(memtable, &ahead[i], tag_of(ahead[i].space, hashes[i]),
                                log_offset_of(&ahead[i], writes, log_offset));
            deletes += ahead[i].kind == OG_ROW_DELETED;
        }
    }
    atomic_store_explicit(&memtable->key_count, keys, memory_order_relaxed);
    atomic_store_explicit(&memtable->delete_count, deletes, memory_order_relaxed);
    atomic_store_explicit(&memtable->mark, memtable->arena.end, memory_order_release);
}
