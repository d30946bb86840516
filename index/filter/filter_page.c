#include "index/filter/filter_page.h"

static bool ribbon_is_valid(og_ribbon ribbon) {
    if (ribbon.slots == 0 || ribbon.bits == 0)
        return true;
    return ribbon.slots >= OG_RIBBON_WIDTH && ribbon.slots % 8 == 0 &&
           ribbon.bits >= OG_FILTER_MIN_FINGERPRINT_BITS &&
           ribbon.bits <= OG_FILTER_MAX_FINGERPRINT_BITS &&
           og_ribbon_bytes(ribbon) <= OG_FILTER_ROOM_BYTES;
}

bool og_filter_page_is_valid(const uint8_t *page) {
    return ribbon_is_valid(og_filter_page_ribbon(page));
}

/* Most backups fill their page and use seed 0. Guessing so fetches the key's blocks together with
 * the header instead of after it. */
OG_KERNEL_PART void prefetch_likely_blocks(const uint8_t *page, uint64_t hash) {
    const size_t line = OG_CACHE_LINE_BYTES;
    const uint8_t *guess = page + og_ribbon_scale(og_ribbon_mix(hash, 0), OG_PAGE_BYTES - 2 * line);
    __builtin_prefetch(guess);
    __builtin_prefetch(guess + line);
}

OG_KERNEL_PART bool may_contain(const uint8_t *page, og_slice key, uint64_t hash) {
    (void)key;
    const og_ribbon ribbon = og_filter_page_ribbon(page);
    if (ribbon.slots == 0)
        return false;
    prefetch_likely_blocks(page, hash);
    return og_ribbon_may_contain(ribbon, page + og_filter_columns_at(ribbon), hash);
}

bool og_filter_page_may_contain_portably(const uint8_t *page, og_slice key, uint64_t hash) {
    return may_contain(page, key, hash);
}

OG_FAST_KERNEL bool may_contain_fast(const uint8_t *page, og_slice key, uint64_t hash) {
    return may_contain(page, key, hash);
}

bool og_filter_page_may_contain(const uint8_t *page, og_slice key, uint64_t hash) {
    return og_fast_kernels_run() ? may_contain_fast(page, key, hash)
                                 : og_filter_page_may_contain_portably(page, key, hash);
}
