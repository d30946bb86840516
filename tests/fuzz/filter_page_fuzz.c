/* A filter page that passes validation is probed within its bounds, and the fast and the portable
 * probe agree. The input is the page. */
#include "index/key.h"
#include "tests/fuzz/target.h"
#include "tests/index/filter/built_filter.h"

void fuzz_prepare(test_random *random) {
    for (unsigned bits = OG_FILTER_MIN_FINGERPRINT_BITS; bits <= OG_FILTER_MAX_FINGERPRINT_BITS;
         bits++) {
        for (size_t count = 30; count <= 3000; count *= 10) {
            id_list ids = {0};
            id_list_extend_mixed(&ids, count, random);
            built_filter filter;
            built_filter_new(&filter, id_list_keys(&ids), ids.count, bits);
            for (uint32_t i = 0; i < filter.pages.count; i++)
                fuzz_seed(og_slice_of(NULL, 0), fuzz_trim_page(og_page_list_at(&filter.pages, i)));
            built_filter_free(&filter);
            id_list_free(&ids);
        }
    }
}

void fuzz_try(og_slice bytes) {
    uint8_t *page = fuzz_copy(bytes, OG_PAGE_BYTES);
    if (og_filter_page_is_valid(page))
        filter_page_probe_everywhere(page, &(test_random){og_key_hash(bytes)});
    free(page);
}
