/* The layout of a filter page. A key passes if the model holds it or the backup lets it through.
 *
 *     | header: 8 bytes | model -> ...      ... <- backup's columns | checksum |
 *
 * Either part may be missing, and a zeroed page rules out every key. */
#ifndef OG_INDEX_FILTER_FILTER_PAGE_H
#define OG_INDEX_FILTER_FILTER_PAGE_H

#include "index/filter/ribbon.h"

enum {
    OG_FILTER_SLOTS_AT = 0,       /* u16; 0 if there is no backup */
    OG_FILTER_BITS_AT = 2,        /* u8 */
    OG_FILTER_SEED_AT = 3,        /* u8 */
    OG_FILTER_SEGMENTS_AT = 4,    /* u16; 0 if there is no model */
    OG_FILTER_START_BYTES_AT = 6, /* u8, and then a zero byte */
    OG_FILTER_HEADER_BYTES = 8
};
_Static_assert(OG_FILTER_START_BYTES_AT + 2 == OG_FILTER_HEADER_BYTES, "the header has no gaps");

/* What the model and the backup share. */
#define OG_FILTER_ROOM_BYTES (OG_PAGE_PAYLOAD_BYTES - OG_FILTER_HEADER_BYTES)

static inline og_ribbon og_filter_page_ribbon(const uint8_t *page) {
    return (og_ribbon){.slots = og_load_u16(page + OG_FILTER_SLOTS_AT),
                       .bits = page[OG_FILTER_BITS_AT],
                       .seed = page[OG_FILTER_SEED_AT]};
}

static inline void og_filter_page_set_ribbon(uint8_t *page, og_ribbon ribbon) {
    og_store_u16(page + OG_FILTER_SLOTS_AT, (uint16_t)ribbon.slots);
    page[OG_FILTER_BITS_AT] = (uint8_t)ribbon.bits;
    page[OG_FILTER_SEED_AT] = (uint8_t)ribbon.seed;
}

static inline size_t og_filter_columns_at(og_ribbon ribbon) {
    return OG_PAGE_PAYLOAD_BYTES - og_ribbon_bytes(ribbon);
}

/* og_filter_page_may_contain() without the fast kernel. */
bool og_filter_page_may_contain_portably(const uint8_t *page, og_slice key, uint64_t hash);

#endif
