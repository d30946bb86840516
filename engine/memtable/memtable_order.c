#include "engine/memtable/memtable.h"

#include "engine/memtable/key_sort.h"

#include <stdlib.h>

/* A segment is sorted again with the newer keys unless it is this many times as long. */
#define SEGMENT_RATIO 8
#define SHORT_SEGMENT_KEYS 32

void og_segment_unref(og_segment *segment) {
    if (!segment || !og_refs_drop(&segment->refs))
        return;
    og_region_free(&segment->records);
    free(segment);
}

static size_t ordered_keys(const og_memtable *memtable, uint32_t segment_count) {
    size_t keys = 0;
    for (uint32_t i = 0; i < segment_count; i++)
        keys += memtable->segments[i]->count;
    return keys;
}

/* Fills a segment with the keys of those from `kept` on and the unordered keys below `mark`. */
static og_status fill(const og_memtable *memtable, uint32_t kept, uint32_t mark, size_t key_bound,
                      size_t helper_count, og_segment *segment) {
    const og_arena *arena = &memtable->arena;
    OG_TRY(og_region_new(&segment->records, arena->memory.budget, key_bound * sizeof(uint32_t)));
    uint32_t *records = segment->records.data;
    for (uint32_t i = kept; i < memtable->segment_count; i++) {
        const og_segment *old = memtable->segments[i];
        og_copy(records + segment->count, old->records.data, old->count * sizeof(uint32_t));
        segment->count += old->count;
    }
    for (uint32_t offset = memtable->ordered_mark; offset < mark;) {
        const og_record *record = og_arena_at(arena, offset);
        __builtin_prefetch((const uint8_t *)record + 16 * (size_t)og_record_bytes(record));
        if (record->role == OG_RECORD_FIRST)
            records[segment->count++] = offset;
        offset += og_record_bytes(record);
    }
    return og_keys_sort(arena, records, segment->count, helper_count);
}

/* Sorts the new keys with the segments from `kept` on, and any up to `ratio` times as long. */
static og_status catch_up(og_memtable *memtable, uint32_t kept, size_t ratio, size_t helper_count) {
    /* The count is read second, so it covers every key below the mark. */
    const uint32_t mark = og_memtable_mark(memtable);
    if (mark == memtable->ordered_mark && kept == memtable->segment_count)
        return OG_OK;
    size_t keys = atomic_load(&memtable->key_count) - ordered_keys(memtable, kept);
    if (keys > 0) {
        while (kept > 0 &&
               (kept == OG_MAX_SEGMENTS ||
                memtable->segments[kept - 1]->count <= og_max(keys * ratio, SHORT_SEGMENT_KEYS)))
            keys += memtable->segments[--kept]->count;
        og_segment *segment = calloc(1, sizeof *segment);
        if (!segment)
            return og_fail_memory();
        segment->refs = 1;
        const og_status status = fill(memtable, kept, mark, keys, helper_count, segment);
        if (status != OG_OK) {
            og_segment_unref(segment);
            return status;
        }
        while (memtable->segment_count > kept)
            og_segment_unref(memtable->segments[--memtable->segment_count]);
        memtable->segments[memtable->segment_count++] = segment;
    }
    memtable->ordered_mark = mark;
    return OG_OK;
}

/* A flush merges long segments once, but a cursor's seeks would pay for them each time. */
static og_status ready_for_cursors(og_memtable *memtable, uint32_t mark) {
    const bool starts_anew = memtable->early_segment_count > 1 && !memtable->is_order_final;
    if (starts_anew || memtable->ordered_mark < mark)
        OG_TRY(catch_up(memtable, starts_anew ? 0 : memtable->segment_count, SEGMENT_RATIO, 0));
    memtable->early_segment_count = 0;
    return OG_OK;
}

og_status og_memtable_order(og_memtable *memtable, uint32_t mark,
                            og_segment *segments[OG_MAX_SEGMENTS], size_t *count) {
    pthread_mutex_lock(&memtable->order_mutex);
    const og_status status = ready_for_cursors(memtable, mark);
    *count = status == OG_OK ? memtable->segment_count : 0;
    for (size_t i = 0; i < *count; i++) {
        segments[i] = memtable->segments[i];
        og_refs_take(&segments[i]->refs);
    }
    pthread_mutex_unlock(&memtable->order_mutex);
    return status;
}

void og_memtable_sort_ahead(og_memtable *memtable) {
    pthread_mutex_lock(&memtable->order_mutex);
    const uint32_t count = memtable->segment_count;
    if (!memtable->is_order_final && catch_up(memtable, count, 0, 0) == OG_OK)
        memtable->early_segment_count += memtable->segment_count > count;
    pthread_mutex_unlock(&memtable->order_mutex);
}

size_t og_memtable_sort(og_memtable *memtable, size_t helper_count) {
    pthread_mutex_lock(&memtable->order_mutex);
    memtable->is_order_final = true;
    const og_status status = catch_up(memtable, memtable->segment_count, 0, helper_count);
    const size_t count = status == OG_OK ? memtable->segment_count : 0;
    pthread_mutex_unlock(&memtable->order_mutex);
    return count;
}
