/* The search for one key in a space's runs, as steps that never block.
 *
 * Each step ends by prefetching what the next will read, so a batch that takes turns overlaps its
 * cache misses. A step that needs a page the cache lacks says so, and is taken again with that page
 * pinned. One piece of logic therefore serves warm and cold reads, alone and in batches. */
#ifndef OG_ENGINE_READ_LOOKUP_H
#define OG_ENGINE_READ_LOOKUP_H

#include "engine/version/version.h"

typedef enum og_lookup_stage {
    OG_STAGE_PICK_FILE,
    OG_STAGE_FIND_FILTER,
    OG_STAGE_PROBE_FILTER,
    OG_STAGE_DESCEND,
    OG_STAGE_FIND_PAGE,
    OG_STAGE_SEARCH_PAGE,
    OG_STAGE_MATCH_ROW,
    /* It cannot go on in this epoch. */
    OG_STAGE_NEED_INDEX,
    OG_STAGE_NEED_DATA,
    OG_STAGE_NEED_VALUE,
    OG_STAGE_DONE
} og_lookup_stage;

typedef enum og_filter_use {
    OG_FILTER_PUT_OFF, /* until it could save a read */
    OG_FILTER_PASSED,
    OG_FILTER_ABSENT
} og_filter_use;

typedef struct og_lookup {
    /* The question. With `value` NULL only the value's size is found. */
    og_slice key;
    uint64_t hash;
    og_buffer *value;
    bool expects_absence; /* else the last run's filter would only cost time */

    /* The answer, and what was learnt on the way. */
    bool missed_last_run, wants_filter;
    og_status status;
    size_t value_bytes;
    uint32_t extra_files;

    og_lookup_stage stage;
    og_filter_use filter;
    uint32_t position; /* twice the run's, plus one for its erasures */
    const og_tree *tree;
    og_run_file *file;
    uint32_t number, slot;
    const uint8_t *page;    /* valid in this epoch */
    const uint8_t *fetched; /* the page that it needed */
    const og_value_set *values;
    uint8_t extent[OG_EXTENT_BYTES];
} og_lookup;

/* Loading a filter pays once it would have saved a share of the reads that it takes. */
#define OG_FILTER_PAGES_PER_MISS 32

static inline uint32_t og_misses_to_want_filter(const og_run_file *file) {
    return (uint32_t)og_min(2 + file->info.filter.count / OG_FILTER_PAGES_PER_MISS, 64);
}

static inline og_lookup_stage og_lookup_end(og_lookup *lookup, og_status status) {
    lookup->status = status;
    return OG_STAGE_DONE;
}

/* Ends the search at the newest row for the key, wherever that was found. */
static inline og_lookup_stage og_lookup_accept(og_lookup *lookup, og_row_kind kind, og_slice value,
                                               const og_value_set *values) {
    const og_row row = {.value = value, .kind = kind};
    if (OG_UNLIKELY(!og_row_is_live(&row)))
        return og_lookup_end(lookup, OG_NOT_FOUND);
    lookup->value_bytes = og_row_value_bytes(&row);
    if (OG_UNLIKELY(!lookup->value))
        return og_lookup_end(lookup, OG_OK);
    if (OG_LIKELY(kind == OG_ROW_VALUE))
        return og_lookup_end(lookup, og_buffer_assign(lookup->value, value));
    memcpy(lookup->extent, value.data, OG_EXTENT_BYTES);
    lookup->values = values;
    return OG_STAGE_NEED_VALUE;
}

static inline bool og_lookup_can_go_on(const og_lookup *lookup) {
    return lookup->stage < OG_STAGE_NEED_INDEX;
}

/* Goes on as far as it can. Only inside an epoch. */
void og_lookup_advance(og_lookup *lookup);

/* The same for several, which take turns. */
void og_lookups_advance(og_lookup *lookups, size_t count);

#endif
