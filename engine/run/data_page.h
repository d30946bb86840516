/* A page of rows in key order.
 *
 *   | count: u16 | prefix size: u16 | prefix | heads: u32 each | starts: u16 each | rows |
 *
 *   start:  | offset of the row: 12 bits | hint: 4 bits |      one more follows, for the rows' end
 *   row:  | suffix size * 4 + kind: one or two bytes | tail | value |
 *
 * A key is the page's prefix and the row's suffix. The suffix is stored as a head, its first four
 * bytes as a number, and a tail. Heads sit together, so a search touches a few lines at the top of
 * the page and then one row. Where heads tie, hints tell which of those rows to try. */
#ifndef OG_ENGINE_RUN_DATA_PAGE_H
#define OG_ENGINE_RUN_DATA_PAGE_H

#include "engine/rows/row.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define OG_DATA_HEADER_BYTES 4
#define OG_HEAD_BYTES 4
#define OG_START_BYTES 2
#define OG_START_BITS 12
_Static_assert(OG_PAGE_BYTES == 1 << OG_START_BITS, "a start holds any offset in a page");

/* Among more tied heads than this, bisecting reads fewer rows than following hints. */
#define OG_MAX_HINTED_ROWS 64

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
    return og_load_u16(page->starts + slot * OG_START_BYTES) % OG_PAGE_BYTES;
}

static inline unsigned og_hint_of(uint64_t key_hash) {
    return (unsigned)(key_hash >> 60);
}

static inline unsigned og_data_page_hint(const og_data_page *page, size_t slot) {
    return (unsigned)og_load_u16(page->starts + slot * OG_START_BYTES) >> OG_START_BITS;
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

/* Fills `row`, rebuilding its key at `key`, which has room for 16 bytes more, as in
 * an og_key_copy. */
static inline void og_data_page_read(const og_data_page *page, size_t slot, uint8_t *key,
                                     og_row *row) {
    const og_stored_row stored = og_data_page_row(page, slot);
    const size_t prefix_bytes = page->prefix.size, key_bytes = prefix_bytes + stored.suffix_bytes;
    const uint32_t head = og_data_page_head(page, slot);
    if (key_bytes <= 8 && prefix_bytes < 8) {
        /* In one store, since a load that spans several must wait for them to reach the cache. */
        const uint64_t suffix = (uint64_t)head << 32 | og_load_be32(stored.tail.data);
        const uint64_t prefix = og_load_be64(page->prefix.data) & ~(UINT64_MAX >> 8 * prefix_bytes);
        og_store_be64(key, prefix | suffix >> 8 * prefix_bytes);
    } else {
        for (size_t done = 0; done < prefix_bytes; done += 16)
            memcpy(key + done, (const uint8_t *)page->prefix.data + done, 16);
        uint8_t *suffix = key + prefix_bytes;
        og_store_be32(suffix, head);
        /* Only the checksum's eight bytes are sure to follow a tail. */
        const uint8_t *tail = stored.tail.data;
        size_t done = 0;
        for (; done + 8 < stored.tail.size; done += 16)
            memcpy(suffix + OG_HEAD_BYTES + done, tail + done, 16);
        done = og_min(done, stored.tail.size);
        memcpy(suffix + OG_HEAD_BYTES + done, tail + done, 8);
    }
    row->key = og_slice_of(key, key_bytes);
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

/* The first slot from `slot` on that may hold `key`, or `count`. It seldom reads a row, so the
 * caller can prefetch that before og_data_page_holds(). */
static inline uint32_t og_data_page_next_candidate(const og_data_page *page, uint32_t slot,
                                                   og_slice key, uint64_t hash) {
    const uint32_t head = og_head_of(key, page->prefix.size);
    for (; slot < page->count && og_data_page_head(page, slot) == head; slot++) {
        if (OG_LIKELY(og_data_page_hint(page, slot) == og_hint_of(hash)))
            return slot;
        if (slot + OG_MAX_HINTED_ROWS < page->count &&
            og_data_page_head(page, slot + OG_MAX_HINTED_ROWS) == head) {
            bool equal = false;
            const uint32_t found = og_data_page_search(page, key, &equal);
            return equal && found > slot ? found : page->count;
        }
    }
    return page->count;
}

#ifdef __SSE2__
/* The first candidate in a page of under 64 rows, from all its heads and hints at once. Whatever
 * is read past the last row can only match above the bit that stands for none. */
static inline uint32_t og_data_page_sift(const og_data_page *page, uint32_t head, unsigned hint) {
    const __m128i heads = _mm_set1_epi32((int)head), hints = _mm_set1_epi16((short)hint);
    uint64_t matches = UINT64_C(1) << page->count;
    for (size_t slot = 0; slot < page->count; slot += 8) {
        const __m128i *at = (const void *)(page->heads + slot * OG_HEAD_BYTES);
        const __m128i starts =
            _mm_loadu_si128((const void *)(page->starts + slot * OG_START_BYTES));
        const __m128i both =
            _mm_and_si128(_mm_packs_epi32(_mm_cmpeq_epi32(_mm_loadu_si128(at), heads),
                                          _mm_cmpeq_epi32(_mm_loadu_si128(at + 1), heads)),
                          _mm_cmpeq_epi16(_mm_srli_epi16(starts, OG_START_BITS), hints));
        matches |= (uint64_t)_mm_movemask_epi8(_mm_packs_epi16(both, _mm_setzero_si128())) << slot;
    }
    return (uint32_t)__builtin_ctzll(matches);
}
#endif

static inline uint32_t og_data_page_candidate(const og_data_page *page, og_slice key,
                                              uint64_t hash) {
#ifdef __SSE2__
    if (page->count < 64)
        return og_data_page_sift(page, og_head_of(key, page->prefix.size), og_hint_of(hash));
#endif
    const uint32_t first = og_data_page_heads_below(page, og_head_of(key, page->prefix.size));
    return og_data_page_next_candidate(page, first, key, hash);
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

/* Whether a candidate's key is `key`. Over more than a few words, memcmp() mispredicts less. */
static inline bool og_data_page_holds(const og_data_page *page, const og_stored_row *row,
                                      og_slice key) {
    if (key.size != page->prefix.size + row->suffix_bytes)
        return false;
    const size_t tail_offset = key.size - row->tail.size;
    if (key.size <= 16)
        return og_data_page_bytes_match(page->prefix, key, 0) &&
               og_data_page_bytes_match(row->tail, key, tail_offset);
    return memcmp((const uint8_t *)key.data + tail_offset, row->tail.data, row->tail.size) == 0 &&
           memcmp(key.data, page->prefix.data, page->prefix.size) == 0;
}

#endif
