#include "index/filter/filter_page.h"

#include "index/filter/coordinate.h"
#include "index/filter/model.h"

static bool ribbon_is_valid(og_ribbon ribbon) {
    if (ribbon.slots == 0 || ribbon.bits == 0)
        return true;
    return ribbon.slots >= OG_RIBBON_WIDTH && ribbon.slots % 8 == 0 &&
           ribbon.bits >= OG_FILTER_MIN_FINGERPRINT_BITS &&
           ribbon.bits <= OG_FILTER_MAX_FINGERPRINT_BITS &&
           og_ribbon_bytes(ribbon) <= OG_FILTER_ROOM_BYTES;
}

static bool segment_is_valid(const uint8_t *page, og_filter_model_entry entry) {
    if (entry.body_at + OG_FILTER_SEGMENT_HEAD_BYTES > OG_PAGE_PAYLOAD_BYTES)
        return false;
    const og_filter_segment segment = og_filter_segment_read(page + entry.body_at, entry.code);
    return segment.unit > 0 &&
           entry.body_at + og_filter_segment_bytes(segment) <= OG_PAGE_PAYLOAD_BYTES;
}

static bool model_is_valid(const uint8_t *page) {
    const og_filter_model model = og_filter_model_read(page);
    if (model.segments == 0)
        return true;
    if (model.start_bytes < 1 || model.start_bytes > 8 ||
        og_filter_model_bodies_at(model) > OG_PAGE_PAYLOAD_BYTES)
        return false;
    for (size_t i = 0; i < model.segments; i++)
        if (!segment_is_valid(page, og_filter_model_entry_read(page, model, i)))
            return false;
    return true;
}

bool og_filter_page_is_valid(const uint8_t *page) {
    return ribbon_is_valid(og_filter_page_ribbon(page)) && model_is_valid(page);
}

/* Most backups fill their page and use seed 0. Guessing so fetches the key's blocks together with
 * the header instead of after it. */
OG_KERNEL_PART void prefetch_likely_blocks(const uint8_t *page, uint64_t hash) {
    const size_t line = OG_CACHE_LINE_BYTES;
    const uint8_t *guess = page + og_ribbon_scale(og_ribbon_mix(hash, 0), OG_PAGE_BYTES - 2 * line);
    __builtin_prefetch(guess);
    __builtin_prefetch(guess + line);
}

OG_KERNEL_PART bool backup_may_contain(const uint8_t *page, uint64_t hash) {
    const og_ribbon ribbon = og_filter_page_ribbon(page);
    if (ribbon.slots == 0)
        return false;
    prefetch_likely_blocks(page, hash);
    return og_ribbon_may_contain(ribbon, page + og_filter_columns_at(ribbon), hash);
}

static bool has_model(const uint8_t *page) {
    return og_filter_model_read(page).segments > 0;
}

bool og_filter_page_may_contain_portably(const uint8_t *page, og_slice key, uint64_t hash) {
    return backup_may_contain(page, hash) ||
           (has_model(page) && og_filter_model_contains(page, og_key_coordinate(key)));
}

OG_FAST_KERNEL bool backup_may_contain_fast(const uint8_t *page, uint64_t hash) {
    return backup_may_contain(page, hash);
}

OG_FAST_KERNEL bool model_contains_fast(const uint8_t *page, og_slice key) {
    return og_filter_model_contains(page, og_key_coordinate(key));
}

/* The backup goes first: its work then overlaps the model's, which often mispredicts. */
bool og_filter_page_may_contain(const uint8_t *page, og_slice key, uint64_t hash) {
    if (!og_fast_kernels_run())
        return og_filter_page_may_contain_portably(page, key, hash);
    return backup_may_contain_fast(page, hash) ||
           (has_model(page) && model_contains_fast(page, key));
}
