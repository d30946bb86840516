#include "engine/memtable/erasures.h"

typedef struct fragment {
    uint32_t from, to; /* records that hold the bounds */
    uint32_t time;
} fragment;

typedef struct erasure {
    uint32_t ordinal;
    uint32_t previous, before_list; /* the erasures `ordinal - 1` and `ordinal - lowbit` */
    uint32_t fragments;             /* the record that holds its list */
} erasure;

typedef struct fragment_list {
    fragment *items;
    size_t count;
} fragment_list;

static size_t lowbit(size_t ordinal) {
    return ordinal & (~ordinal + 1);
}

size_t og_erasures_need_bytes(size_t earlier, size_t count) {
    /* n erasures make under 2n fragments, and a list is built by doubling. */
    size_t bytes = 0;
    for (size_t ordinal = earlier + 1; ordinal <= earlier + count; ordinal++)
        bytes += (6 + (size_t)__builtin_ctzll(ordinal)) * sizeof(og_record) + sizeof(erasure) +
                 4 * lowbit(ordinal) * sizeof(fragment);
    return bytes;
}

static erasure *erasure_at(const og_arena *arena, uint32_t offset) {
    return og_record_value(og_arena_at(arena, offset));
}

static fragment_list list_at(const og_arena *arena, uint32_t offset) {
    og_record *record = og_arena_at(arena, offset);
    return (fragment_list){og_record_value(record), record->value_bytes / sizeof(fragment)};
}

static og_slice bound_at(const og_arena *arena, uint32_t offset) {
    const og_record *record = og_arena_at(arena, offset);
    return record->kind == OG_ROW_ERASED ? OG_END : og_record_key(record);
}

static int compare_bound(const og_arena *arena, uint32_t bound, uint32_t space, og_slice key) {
    return og_place_compare(og_arena_at(arena, bound)->space, bound_at(arena, bound), space, key);
}

static bool is_before(const og_arena *arena, uint32_t a, uint32_t b) {
    return compare_bound(arena, a, og_arena_at(arena, b)->space, bound_at(arena, b)) < 0;
}

static uint32_t add_other(og_arena *arena, uint32_t space, og_slice key, size_t value_bytes) {
    const bool is_end = og_key_is_end(key);
    const uint32_t offset = og_arena_add(arena, OG_RECORD_OTHER, space,
                                         is_end ? og_slice_of(NULL, 0) : key, value_bytes);
    og_arena_at(arena, offset)->kind = is_end ? OG_ROW_ERASED : OG_ROW_VALUE;
    return offset;
}

/* Adds the list that shows `newer`, and `older` through its gaps. */
static uint32_t add_overlay(og_arena *arena, fragment_list newer, fragment_list older) {
    const uint32_t offset = add_other(arena, 0, og_slice_of(NULL, 0), 0);
    fragment *const start = list_at(arena, offset).items;
    fragment *out = start;
    size_t next = 0;
    for (size_t i = 0; i < older.count; i++) {
        fragment rest = older.items[i];
        bool is_left = true;
        while (is_left && next < newer.count && is_before(arena, newer.items[next].from, rest.to)) {
            const fragment over = newer.items[next];
            if (is_before(arena, rest.from, over.from))
                *out++ = (fragment){rest.from, over.from, rest.time};
            is_left = is_before(arena, over.to, rest.to);
            if (is_left) {
                *out++ = newer.items[next++];
                rest.from = is_before(arena, rest.from, over.to) ? over.to : rest.from;
            }
        }
        if (is_left)
            *out++ = rest;
    }
    while (next < newer.count)
        *out++ = newer.items[next++];
    const uint32_t bytes = (uint32_t)((size_t)(out - start) * sizeof(fragment));
    og_arena_at(arena, offset)->value_bytes = bytes;
    arena->end += bytes;
    return offset;
}

uint32_t og_erasures_add(og_arena *arena, uint32_t newest, uint32_t space, og_span span) {
    const uint32_t offset = add_other(arena, space, og_slice_of(NULL, 0), sizeof(erasure));
    fragment own = {.from = add_other(arena, space, span.from, 0), .time = offset};
    own.to = add_other(arena, space, span.to, 0);
    erasure *added = erasure_at(arena, offset);
    *added = (erasure){.ordinal = newest ? erasure_at(arena, newest)->ordinal + 1 : 1,
                       .previous = newest,
                       .before_list = newest};
    added->fragments = add_overlay(arena, (fragment_list){&own, 1}, (fragment_list){0});
    for (size_t covered = 1; covered < lowbit(added->ordinal); covered *= 2) {
        const erasure *older = erasure_at(arena, added->before_list);
        added->fragments =
            add_overlay(arena, list_at(arena, added->fragments), list_at(arena, older->fragments));
        added->before_list = older->before_list;
    }
    return offset;
}

uint32_t og_erasures_below(const og_arena *arena, uint32_t newest, uint32_t mark) {
    while (newest >= mark) {
        const erasure *later = erasure_at(arena, newest);
        newest = later->before_list >= mark ? later->before_list : later->previous;
    }
    return newest;
}

/* A list's fragment in this space that covers the key or lies nearest in the direction, or NULL. */
static const fragment *nearest(const og_arena *arena, uint32_t erasure_offset, uint32_t space,
                               og_slice key, og_direction direction) {
    const fragment_list list = list_at(arena, erasure_at(arena, erasure_offset)->fragments);
    size_t low = 0;
    for (size_t high = list.count; low < high;) {
        const size_t middle = (low + high) / 2;
        const fragment *item = &list.items[middle];
        if (compare_bound(arena, direction == OG_FORWARD ? item->to : item->from, space, key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    low -= direction == OG_BACKWARD;
    return low < list.count && og_arena_at(arena, list.items[low].from)->space == space
               ? &list.items[low]
               : NULL;
}

uint32_t og_erasures_time(const og_arena *arena, uint32_t newest, uint32_t space, og_slice key) {
    for (; newest != 0; newest = erasure_at(arena, newest)->before_list) {
        const fragment *item = nearest(arena, newest, space, key, OG_FORWARD);
        if (item && compare_bound(arena, item->from, space, key) <= 0)
            return item->time;
    }
    return 0;
}

bool og_erasures_touch(const og_arena *arena, uint32_t newest, uint32_t since, uint32_t space,
                       og_span span) {
    for (; newest >= since; newest = erasure_at(arena, newest)->before_list) {
        const fragment_list list = list_at(arena, erasure_at(arena, newest)->fragments);
        for (const fragment *item = nearest(arena, newest, space, span.from, OG_FORWARD);
             item && item < list.items + list.count &&
             compare_bound(arena, item->from, space, span.to) < 0;
             item++)
            if (item->time >= since)
                return true;
    }
    return false;
}

bool og_erasures_find(const og_arena *arena, uint32_t newest, uint32_t space, og_slice key,
                      og_direction direction, og_span *span) {
    const fragment *best = NULL;
    for (; newest != 0; newest = erasure_at(arena, newest)->before_list) {
        const fragment *item = nearest(arena, newest, space, key, direction);
        if (item && (!best || (direction == OG_FORWARD ? is_before(arena, item->from, best->from)
                                                       : is_before(arena, best->to, item->to))))
            best = item;
    }
    if (best)
        *span = (og_span){bound_at(arena, best->from), bound_at(arena, best->to)};
    return best != NULL;
}
