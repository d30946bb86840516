/* A page's model: an exact set of coordinates, as segments that do not overlap.
 *
 *     | page header | u64 base | starts | u16 entries | the segments' bodies |
 *
 * Start i, in ascending order, is segment i's first coordinate less the base. Entry i has the
 * page offset of its body in the low 12 bits, and its code in the high 4. */
#ifndef OG_INDEX_FILTER_MODEL_H
#define OG_INDEX_FILTER_MODEL_H

#include "index/filter/filter_page.h"
#include "index/filter/segment_search.h"

enum {
    OG_FILTER_MODEL_BASE_AT = OG_FILTER_HEADER_BYTES,
    OG_FILTER_MODEL_STARTS_AT = OG_FILTER_MODEL_BASE_AT + 8,
    OG_FILTER_MODEL_ENTRY_BYTES = 2
};
_Static_assert((OG_PAGE_BYTES * OG_CODES) == UINT16_MAX + 1, "an offset and a code fill an entry");

typedef struct og_filter_model {
    size_t segments;
    size_t start_bytes;
} og_filter_model;

typedef struct og_filter_model_entry {
    size_t body_at;
    unsigned code;
} og_filter_model_entry;

OG_KERNEL_PART og_filter_model og_filter_model_read(const uint8_t *page) {
    return (og_filter_model){.segments = og_load_u16(page + OG_FILTER_SEGMENTS_AT),
                             .start_bytes = page[OG_FILTER_START_BYTES_AT]};
}

OG_KERNEL_PART size_t og_filter_model_start_at(og_filter_model model, size_t i) {
    return OG_FILTER_MODEL_STARTS_AT + i * model.start_bytes;
}

OG_KERNEL_PART size_t og_filter_model_entry_at(og_filter_model model, size_t i) {
    return og_filter_model_start_at(model, model.segments) + i * OG_FILTER_MODEL_ENTRY_BYTES;
}

static inline size_t og_filter_model_bodies_at(og_filter_model model) {
    return og_filter_model_entry_at(model, model.segments);
}

OG_KERNEL_PART og_filter_model_entry og_filter_model_entry_read(const uint8_t *page,
                                                                og_filter_model model, size_t i) {
    const size_t entry = og_load_u16(page + og_filter_model_entry_at(model, i));
    return (og_filter_model_entry){entry % OG_PAGE_BYTES, (unsigned)(entry / OG_PAGE_BYTES)};
}

/* The page has at least one segment. */
OG_KERNEL_PART bool og_filter_model_contains(const uint8_t *page, uint64_t coordinate) {
    const og_filter_model model = og_filter_model_read(page);
    const uint64_t offset = coordinate - og_load_u64(page + OG_FILTER_MODEL_BASE_AT);
    size_t i = 0;
    const uint8_t *at = page + OG_FILTER_MODEL_STARTS_AT; /* so that no step waits to multiply */
    for (size_t left = model.segments; left > 1; left -= left / 2) {
        const size_t step_bytes = left / 2 * model.start_bytes;
        const bool is_passed = og_load_narrow(at + step_bytes, model.start_bytes) <= offset;
        i += og_only_if(is_passed, left / 2);
        at += og_only_if(is_passed, step_bytes);
    }
    const uint64_t start = og_load_narrow(at, model.start_bytes);
    const og_filter_model_entry entry = og_filter_model_entry_read(page, model, i);
    return og_filter_segment_contains(page + entry.body_at, entry.code, offset - start);
}

#endif
