/* A page of rows in key order.
 *
 *   | count: u16 | prefix size: u16 | prefix | heads: u32 each | starts: u16 each, and an end |
 * rows |
 *
 *   row:  | suffix size * 4 + kind: one or two bytes | tail | value |
 *
 * A key is the page's prefix and the row's suffix. The suffix is stored as a head, its first four
 * bytes as a number, and a tail. Heads sit together, so a search touches a few lines at the top of
 * the page and then one row. */
#ifndef OG_ENGINE_RUN_DATA_PAGE_H
#define OG_ENGINE_RUN_DATA_PAGE_H

#include "engine/rows/row.h"

#define OG_DATA_HEADER_BYTES 4
#define OG_HEAD_BYTES 4
#define OG_START_BYTES 2

/* The cache lines at the top of a typical page that a search reads. */
#define OG_DATA_SEARCH_LINES 4

extern const og_page_type og_data_page_type;

/* Where the parts of a valid page are. */
typedef struct og_data_page {
    const uint8_t *bytes, *heads, *starts;
    og_slice prefix;
    uint32_t count;
} og_data_page;

typedef struct og_stored_row {
    size_t suffix_bytes;
    og_slice tail, value;
    og_row_kind kind;
} og_stored_row;

static inline og_data_page og_data_page_of(const uint8_t *bytes) {
    og_data_page page = {.bytes = bytes, .count = og_load_u16(bytes)};
    page.prefix = og_slice_of(bytes + OG_DATA_HEADER_BYTES, og_load_u16(bytes + 2));
    page.heads = bytes + OG_DATA_HEADER_BYTES + page.prefix.size;
    page.starts = page.heads + (size_t)page.count * OG_HEAD_BYTES;
    return page;
}

static inline uint32_t og_head_of(og_slice key, size_t prefix_bytes) {
    return (uint32_t)(og_key_word(key, prefix_bytes) >> 32);
}

static inline size_t og_tail_bytes(size_t suffix_bytes) {
    return suffix_bytes > OG_HEAD_BYTES ? suffix_bytes - OG_HEAD_BYTES : 0;
}

static inline uint32_t og_data_page_head(const og_data_page *page, size_t slot) {
    return og_load_u32(page->heads + slot * OG_HEAD_BYTES);
}

static inline size_t og_data_page_start(const og_data_page *page, size_t slot) {
    return og_load_u16(page->starts + slot * OG_START_BYTES);
}

static inline og_stored_row og_data_page_row(const og_data_page *page, size_t slot) {
    const uint8_t *at = page->bytes + og_data_page_start(page, slot);
    size_t tag = *at++;
    if (tag >= 0x80)
        tag = (tag & 0x7F) | (size_t)*at++ << 7;
    og_stored_row row = {.suffix_bytes = tag >> 2, .kind = (og_row_kind)(tag & 3)};
    row.tail = og_slice_of(at, og_tail_bytes(row.suffix_bytes));
    const size_t value_start = (size_t)(at - page->bytes) + row.tail.size;
    row.value =
        og_slice_of(page->bytes + value_start, og_data_page_start(page, slot + 1) - value_start);
    return row;
}

/* Fills `row`, writing the suffix into `key`, which holds the page's prefix already. */
static inline void og_data_page_read(const og_data_page *page, size_t slot, og_key_copy *key,
                                     og_row *row) {
    const og_stored_row stored = og_data_page_row(page, slot);
    uint8_t *suffix = key->bytes + page->prefix.size;
    og_store_be32(suffix, og_data_page_head(page, slot));
    for (size_t done = 0; done < stored.tail.size; done += 8)
        memcpy(suffix + OG_HEAD_BYTES + done, (const uint8_t *)stored.tail.data + done, 8);
    row->key = og_slice_of(key->bytes, page->prefix.size + stored.suffix_bytes);
    row->value = stored.value;
    row->kind = stored.kind;
}

/* The number of heads below `head`, found without a branch that could be mispredicted. */
static inline uint32_t og_data_page_heads_below(const og_data_page *page, uint64_t head) {
    size_t low = 0;
    for (size_t length = page->count; length > 1;) {
        const size_t half = length / 2;
        low += og_data_page_head(page, low + half - 1) < head ? half : 0;
        length -= half;
    }
    return (uint32_t)low + (og_data_page_head(page, low) < head);
}

/* The number of rows below `key`, and whether the next one equals it. */
uint32_t og_data_page_search(const og_data_page *page, og_slice key, bool *equal);

/* The only slot that can hold `key`, or `count` if there is none. It seldom reads a row, so the
 * caller can prefetch that before og_data_page_holds(). */
static inline uint32_t og_data_page_candidate(const og_data_page *page, og_slice key) {
    const uint32_t head = og_head_of(key, page->prefix.size);
    const uint32_t slot = og_data_page_heads_below(page, head);
    if (slot == page->count || og_data_page_head(page, slot) != head)
        return page->count;
    if (OG_LIKELY(slot + 1 == page->count || og_data_page_head(page, slot + 1) != head))
        return slot;
    bool equal = false;
    const uint32_t found = og_data_page_search(page, key, &equal);
    return equal ? found : page->count;
}

/* Whether `key` has these bytes of a page at `offset`. Reads the page a whole word at a time. */
static inline bool og_data_page_bytes_match(og_slice stored, og_slice key, size_t offset) {
    uint64_t difference = 0;
    for (size_t done = 0; done < stored.size; done += 8) {
        const size_t unwanted_bits = 8 * (8 - og_min(8, stored.size - done));
        difference |=
            (og_load_be64((const uint8_t *)stored.data + done) ^ og_key_word(key, offset + done)) >>
            unwanted_bits;
    }
    return difference == 0;
}

/* Whether a candidate's key is `key`. */
static inline bool og_data_page_holds(const og_data_page *page, const og_stored_row *row,
                                      og_slice key) {
    return key.size == page->prefix.size + row->suffix_bytes &&
           og_data_page_bytes_match(page->prefix, key, 0) &&
           og_data_page_bytes_match(row->tail, key, key.size - row->tail.size);
}

#endif
