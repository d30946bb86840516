#include "engine/memtable/memtable_source.h"

#include "engine/memtable/erasures.h"

#include <stdlib.h>

#define PREFETCH_DISTANCE 8

/* Part of a segment. */
typedef struct stretch {
    const uint32_t *records;
    size_t count;
} stretch;

typedef struct segment_source {
    og_source base;
    og_memtable *memtable;
    og_segment *segment; /* NULL for a source that only carries erasures */
    stretch keys;        /* the space's */
    size_t position;
    uint32_t mark, erasure, space;
} segment_source;

/* The number of keys below a place, or with `or_equal` not above it. */
static size_t count_below(const og_arena *arena, stretch keys, uint32_t space, og_slice key,
                          bool or_equal) {
    size_t low = 0;
    for (size_t high = keys.count; low < high;) {
        const size_t middle = (low + high) / 2;
        const og_record *record = og_arena_at(arena, keys.records[middle]);
        if (og_place_compare(record->space, og_record_key(record), space, key) < or_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static stretch keys_in(const og_arena *arena, const og_segment *segment, uint32_t space,
                       og_span span) {
    stretch keys = {segment->records.data, segment->count};
    if (keys.count == 0)
        return keys;
    if (span.from.size == 0 && og_key_is_end(span.to) &&
        og_arena_at(arena, keys.records[0])->space == space &&
        og_arena_at(arena, keys.records[keys.count - 1])->space == space)
        return keys;
    keys.count = count_below(arena, keys, space, span.to, false);
    const size_t skipped = count_below(arena, keys, space, span.from, false);
    return (stretch){keys.records + skipped, keys.count - skipped};
}

/* Stops at the first key from `position` on that the snapshot sees. */
static og_status land(segment_source *source, size_t position, og_direction direction) {
    const og_arena *arena = &source->memtable->arena;
    const stretch keys = source->keys;
    while (position < keys.count && keys.records[position] >= source->mark)
        position += (size_t)direction;
    source->position = position;
    source->base.has_row = position < keys.count;
    if (!source->base.has_row)
        return OG_OK;
    const size_t ahead = position + (size_t)(direction * PREFETCH_DISTANCE);
    for (size_t line = 0; ahead < keys.count && line < 3; line++)
        __builtin_prefetch((const uint8_t *)og_arena_at(arena, keys.records[ahead]) +
                           line * OG_CACHE_LINE_BYTES);
    const uint32_t first = keys.records[position];
    source->base.row.key = og_record_key(og_arena_at(arena, first));
    (void)og_memtable_read(source->memtable, source->mark, source->erasure, first,
                           &source->base.row);
    return OG_OK;
}

static og_status seek(og_source *base, og_target target) {
    segment_source *source = (segment_source *)base;
    const size_t below = count_below(&source->memtable->arena, source->keys, source->space,
                                     target.key, og_target_passes_equal(target));
    return land(source, below - (target.direction == OG_BACKWARD), target.direction);
}

static og_status step(og_source *base, og_direction direction) {
    segment_source *source = (segment_source *)base;
    return land(source, source->position + (size_t)direction, direction);
}

static og_status find_erasure(og_source *base, og_slice key, og_direction direction,
                              og_span *erasure) {
    const segment_source *source = (const segment_source *)base;
    return og_erasures_find(&source->memtable->arena, source->erasure, source->space, key,
                            direction, erasure)
               ? OG_OK
               : OG_NOT_FOUND;
}

static void close_source(og_source *base) {
    segment_source *source = (segment_source *)base;
    og_segment_unref(source->segment);
    og_memtable_unref(source->memtable);
    free(source);
}

static const og_source_ops segment_source_ops = {seek, step, find_erasure, close_source};

static og_status add_source(const segment_source *model, og_merger *merger) {
    segment_source *source = malloc(sizeof *source);
    if (!source)
        return og_fail_memory();
    *source = *model;
    og_memtable_ref(source->memtable);
    if (source->segment)
        og_refs_take(&source->segment->refs);
    return og_merger_add(merger, &source->base);
}

/* What is done with each segment's share of a span. */
typedef og_status (*stretch_visitor)(void *context, og_segment *segment, stretch keys);

static og_status visit_stretches(og_memtable *memtable, uint32_t mark, uint32_t space, og_span span,
                                 stretch_visitor visit, void *context) {
    og_segment *segments[OG_MAX_SEGMENTS];
    size_t count = 0;
    og_status status = og_memtable_order(memtable, mark, segments, &count);
    for (size_t i = 0; i < count; i++) {
        const stretch keys = keys_in(&memtable->arena, segments[i], space, span);
        if (status == OG_OK && keys.count > 0)
            status = visit(context, segments[i], keys);
        og_segment_unref(segments[i]);
    }
    return status;
}

typedef struct source_opening {
    segment_source model;
    og_merger *merger;
} source_opening;

static og_status open_stretch(void *context, og_segment *segment, stretch keys) {
    const source_opening *opening = context;
    segment_source source = opening->model;
    source.segment = segment;
    source.keys = keys;
    return add_source(&source, opening->merger);
}

static segment_source source_model(og_memtable *memtable, uint32_t mark, uint32_t space) {
    return (segment_source){.base.ops = &segment_source_ops,
                            .memtable = memtable,
                            .mark = mark,
                            .erasure = og_erasures_below(
                                &memtable->arena, atomic_load(&memtable->newest_erasure), mark),
                            .space = space};
}

og_status og_memtable_add_sources(og_memtable *memtable, uint32_t mark, uint32_t space,
                                  og_merger *merger) {
    if (mark == OG_EMPTY_MARK)
        return OG_OK;
    const og_span all = {{NULL, 0}, OG_END};
    source_opening opening = {source_model(memtable, mark, space), merger};
    OG_TRY(visit_stretches(memtable, mark, space, all, open_stretch, &opening));

    /* The erasures go below the memtable's own rows, which are checked against them by time. */
    og_span first;
    if (find_erasure(&opening.model.base, all.from, OG_FORWARD, &first) != OG_OK)
        return OG_OK;
    opening.model.base.has_erasures = true;
    return add_source(&opening.model, merger);
}

typedef struct touch_search {
    const og_arena *arena;
    uint32_t since;
    bool touches;
} touch_search;

static og_status look_for_touch(void *context, og_segment *segment, stretch keys) {
    (void)segment;
    touch_search *search = context;
    for (size_t i = 0; i < keys.count && !search->touches; i++)
        search->touches =
            atomic_load(&og_arena_at(search->arena, keys.records[i])->link) >= search->since;
    return OG_OK;
}

og_status og_memtable_touches(og_memtable *memtable, uint32_t since, uint32_t space, og_span span,
                              bool *touches) {
    const uint32_t mark = og_memtable_mark(memtable);
    touch_search search = {&memtable->arena, since,
                           og_erasures_touch(&memtable->arena,
                                             atomic_load(&memtable->newest_erasure), since, space,
                                             span)};
    OG_TRY(visit_stretches(memtable, mark, space, span, look_for_touch, &search));
    *touches = search.touches;
    return OG_OK;
}

static og_status count_stretch(void *context, og_segment *segment, stretch keys) {
    (void)segment;
    *(uint64_t *)context += keys.count;
    return OG_OK;
}

og_status og_memtable_estimate(og_memtable *memtable, uint32_t space, og_span span, uint64_t *rows,
                               uint64_t *bytes) {
    const uint32_t mark = og_memtable_mark(memtable);
    uint64_t keys = 0;
    OG_TRY(visit_stretches(memtable, mark, space, span, count_stretch, &keys));
    *rows += keys;
    *bytes += keys * mark / og_max(1, atomic_load(&memtable->key_count));
    return OG_OK;
}

typedef struct key_search {
    const og_arena *arena;
    double share;
    size_t longest;
    og_slice key;
} key_search;

static og_status look_in_longest(void *context, og_segment *segment, stretch keys) {
    (void)segment;
    key_search *search = context;
    if (keys.count > search->longest) {
        const size_t position = (size_t)(search->share * (double)keys.count);
        search->key = og_record_key(og_arena_at(search->arena, keys.records[position]));
        search->longest = keys.count;
    }
    return OG_OK;
}

og_status og_memtable_key_at(og_memtable *memtable, uint32_t space, double share,
                             og_key_copy *key) {
    key_search search = {.arena = &memtable->arena, .share = share};
    OG_TRY(visit_stretches(memtable, og_memtable_mark(memtable), space,
                           (og_span){{NULL, 0}, OG_END}, look_in_longest, &search));
    og_key_copy_set(key, search.key);
    return OG_OK;
}
