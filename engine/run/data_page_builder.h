/* Gathers rows for one data page. The page's prefix is known only once its last row is, so rows are
 * staged first, each without the bytes that it shares with the first key. */
#ifndef OG_ENGINE_RUN_DATA_PAGE_BUILDER_H
#define OG_ENGINE_RUN_DATA_PAGE_BUILDER_H

#include "engine/run/data_page.h"

#define OG_MAX_PAGE_ROWS (OG_PAGE_PAYLOAD_BYTES / (OG_HEAD_BYTES + OG_START_BYTES + 1))

typedef struct og_staged_row {
    uint16_t start, shared_bytes, key_bytes, value_bytes;
    uint8_t kind, hint;
} og_staged_row;

/* Empty while `count` is 0. */
typedef struct og_data_page_builder {
    uint32_t count;
    size_t capacity_bytes; /* of the page, though its first row may take more */
    size_t prefix_bytes, page_bytes, staged_bytes;
    og_key_copy first;
    og_staged_row rows[OG_MAX_PAGE_ROWS];
    uint8_t staged[OG_PAGE_BYTES];
} og_data_page_builder;

/* Whether a row could have a page to itself. */
static inline bool og_row_fits_a_page(size_t key_bytes, size_t value_bytes, size_t payload_bytes) {
    return OG_DATA_HEADER_BYTES + OG_HEAD_BYTES + 2 * OG_START_BYTES + 1 + key_bytes +
               value_bytes <=
           payload_bytes;
}

/* False if the page has no room for it. Keys come in strictly increasing order. */
bool og_data_page_builder_add(og_data_page_builder *builder, const og_row *row, unsigned hint);

og_slice og_data_page_builder_key(const og_data_page_builder *builder, uint32_t slot,
                                  og_key_copy *key);

/* Writes the page's whole payload and starts the next page: empty or, with `hold_last`, with the
 * last row. Returns how much of the payload is used. */
size_t og_data_page_builder_finish(og_data_page_builder *builder, bool hold_last, uint8_t *page);

#endif
