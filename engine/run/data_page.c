#include "engine/run/data_page.h"

/* Orders two rows of a page that have the same head. */
static int compare_suffixes(const og_stored_row *a, const og_stored_row *b) {
    if (a->tail.size == 0 || b->tail.size == 0)
        return (a->suffix_bytes > b->suffix_bytes) - (a->suffix_bytes < b->suffix_bytes);
    return og_key_compare(a->tail, b->tail);
}

/* Searches, cursors and the builders behind a merge all rely on the order of keys. */
static bool is_in_order(const og_data_page *page, size_t slot, const og_stored_row *row) {
    const uint32_t head = og_data_page_head(page, slot);
    if (row->suffix_bytes < OG_HEAD_BYTES && head << 8 * row->suffix_bytes != 0)
        return false;
    if (slot == 0 || og_data_page_head(page, slot - 1) < head)
        return true;
    const og_stored_row before = og_data_page_row(page, slot - 1);
    return og_data_page_head(page, slot - 1) == head && compare_suffixes(&before, row) < 0;
}

static bool is_valid(const uint8_t *bytes) {
    const size_t count = og_load_u16(bytes), prefix_bytes = og_load_u16(bytes + 2);
    size_t start = OG_DATA_HEADER_BYTES + prefix_bytes + count * (OG_HEAD_BYTES + OG_START_BYTES) +
                   OG_START_BYTES;
    if (count == 0 || prefix_bytes > OG_MAX_KEY_BYTES || start > OG_PAGE_PAYLOAD_BYTES)
        return false;
    const og_data_page page = og_data_page_of(bytes);
    if (og_data_page_start(&page, 0) != start)
        return false;
    for (size_t slot = 0; slot < count; slot++) {
        const size_t end = og_data_page_start(&page, slot + 1);
        if (end <= start || end > OG_PAGE_PAYLOAD_BYTES)
            return false;
        /* A tag of two bytes with a large size must not send even a pointer outside the page. */
        if (bytes[start] >= 0x80 && start + ((size_t)bytes[start + 1] << 5) > end + OG_HEAD_BYTES)
            return false;
        const og_stored_row row = og_data_page_row(&page, slot);
        if (row.value.size > end - start || prefix_bytes + row.suffix_bytes > OG_MAX_KEY_BYTES)
            return false;
        if (row.kind != OG_ROW_VALUE &&
            (row.kind == OG_ROW_ERASED ||
             row.value.size != (row.kind == OG_ROW_LARGE ? OG_EXTENT_BYTES : 0)))
            return false;
        if (!is_in_order(&page, slot, &row))
            return false;
        start = end;
    }
    return true;
}

const og_page_type og_data_page_type = {OG_RANK_DATA, is_valid};

/* Orders a row against a key that has its prefix and its head. */
static int compare_tails(const og_data_page *page, uint32_t slot, og_slice key) {
    const og_stored_row row = og_data_page_row(page, slot);
    const size_t suffix_bytes = key.size - page->prefix.size;
    const size_t tail_bytes = og_tail_bytes(suffix_bytes);
    const uint8_t *tail = tail_bytes > 0 ? (const uint8_t *)key.data + key.size - tail_bytes : NULL;
    return compare_suffixes(
        &row, &(og_stored_row){.suffix_bytes = suffix_bytes, .tail = {tail, tail_bytes}});
}

uint32_t og_data_page_search(const og_data_page *page, og_slice key, bool *equal) {
    *equal = false;
    if (key.size < page->prefix.size || !og_data_page_bytes_match(page->prefix, key, 0))
        return og_key_compare(key, page->prefix) < 0 ? 0 : page->count;

    const uint32_t head = og_head_of(key, page->prefix.size);
    uint32_t low = og_data_page_heads_below(page, head);
    uint32_t high = og_data_page_heads_below(page, (uint64_t)head + 1);
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        const int order = compare_tails(page, middle, key);
        if (order == 0) {
            *equal = true;
            return middle;
        }
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
