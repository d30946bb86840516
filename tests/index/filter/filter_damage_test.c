/* Pages that pass their checksum but hold anything. Each is probed in an allocation of its own, so
 * that AddressSanitizer sees a read outside it. */
#include "index/filter/model.h"
#include "tests/index/filter/built_filter.h"
#include "tests/support/test.h"

/* Changes a byte, most often one that says where or how long something is. */
static void mutate(uint8_t *page, const uint8_t *original, test_random *random) {
    const og_filter_model model = og_filter_model_read(original);
    size_t at = test_random_below(random, OG_PAGE_BYTES);
    const size_t target = test_random_below(random, 4);
    if (target == 0) {
        at %= OG_FILTER_HEADER_BYTES;
    } else if (target < 3 && model.segments > 0) {
        const size_t chosen = test_random_below(random, model.segments);
        at = target == 1 ? og_filter_model_entry_at(model, chosen) + at % 2
                         : og_filter_model_entry_read(original, model, chosen).body_at + at % 6;
    }
    const uint8_t values[] = {0, 0xFF, (uint8_t)(page[at] + 1), (uint8_t)test_random_next(random)};
    page[at] = values[test_random_below(random, sizeof values)];
}

static void a_mutated_page_is_refused_or_safe_to_probe(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    id_list ids = {0};
    id_list_extend(&ids, 4000, (gap_shape){.unit = 1, .uniform_limit = (size_t)1 << 40}, &random);
    id_list_extend(&ids, 30000, (gap_shape){.unit = 1, .mean = 5, .jump_every = 300}, &random);
    id_list_extend_mixed(&ids, 50000, &random);
    built_filter filter;
    built_filter_new(&filter, id_list_keys(&ids), ids.count, 9);

    enum {
        ROUNDS = 20000
    };
    uint8_t *page = malloc(OG_PAGE_BYTES);
    require(page);
    size_t accepted = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const uint8_t *original = og_page_list_at(&filter.pages, round % filter.pages.count);
        memcpy(page, original, OG_PAGE_BYTES);
        for (size_t left = 1 + test_random_below(&random, 4); left > 0; left--)
            mutate(page, original, &random);
        if (og_filter_page_is_valid(page)) {
            accepted++;
            filter_page_probe_everywhere(page, &random);
        }
    }
    assert_in_range(accepted, ROUNDS / 10, ROUNDS - ROUNDS / 10);
    free(page);
    built_filter_free(&filter);
    id_list_free(&ids);
}

static void noise_that_ends_with_the_payload_is_safe_to_probe(void **state) {
    (void)state;
    test_random random = test_random_new(2);
    uint8_t *page = malloc(OG_PAGE_BYTES);
    require(page);
    for (unsigned round = 0; round < 4000; round++) {
        test_random_fill(&random, page, OG_PAGE_BYTES);
        og_filter_page_set_ribbon(page, (og_ribbon){64 + 8 * (round % 31), 4 + round % 13, 0});
        const og_filter_model model = {.segments = 1, .start_bytes = 1 + round % 8};
        og_store_u16(page + OG_FILTER_SEGMENTS_AT, (uint16_t)model.segments);
        page[OG_FILTER_START_BYTES_AT] = (uint8_t)model.start_bytes;

        og_filter_segment segment =
            og_filter_segment_start(1, (unsigned)test_random_below(&random, OG_CODES));
        segment.symbols = test_random_below(&random, (size_t)2 << round % 11);
        const size_t body_at = OG_PAGE_PAYLOAD_BYTES - og_filter_segment_bytes(segment);
        for (size_t excess = 2; excess-- > 0;) {
            og_store_u16(page + og_filter_model_entry_at(model, 0),
                         (uint16_t)(segment.code * OG_PAGE_BYTES + body_at + excess));
            og_store_u16(page + body_at + excess, (uint16_t)segment.symbols);
            require(og_filter_page_is_valid(page) == (excess == 0));
        }
        filter_page_probe_everywhere(page, &random);
    }
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mutated_page_is_refused_or_safe_to_probe),
        cmocka_unit_test(noise_that_ends_with_the_payload_is_safe_to_probe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
