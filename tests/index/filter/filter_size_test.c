/* Sizes, in whole pages with the directory, for 9 fingerprint bits. Each is printed. */
#include "index/filter/filter_page.h"
#include "tests/index/filter/built_filter.h"

#include "index/key.h"
#include "tests/support/test.h"

#include <stdio.h>

#define KEYS 250000

typedef struct size_case {
    const char *name;
    id_list ids;
    gap_shape shape;
    size_t held_out_percent;
    double most_bits;
} size_case;

/* A quarter of a bit in each bound is for the directory and the last page. */
static const size_case size_cases[] = {
    {"consecutive", {0}, {1, 1, 0, 0}, 0, 0.3},
    {"timestamps", {.last = 1700000000000000000}, {60000000000, 1, 0, 0}, 0, 0.3},
    {"timestamps with holes", {.last = 1700000000000}, {1000, 1, 0, 0}, 10, 1.5},
    {"decimal counter", {.prefix = "order/", .digits = 9, .last = 99900000}, {1, 1, 0, 0}, 0, 0.3},
    {"ids behind text", {.prefix = "tenant/0042/orders/"}, {1, 4, 0, 1000}, 0, 2.9},
    {"gaps 1..2, frequent jumps", {0}, {1, 2, 0, 100}, 0, 2.7},
    {"gaps 1..4, frequent jumps", {0}, {1, 4, 0, 100}, 10, 4.0},
    {"gaps 1..8", {0}, {1, 8, 0, 1000}, 0, 3.55},
    {"gaps 1..8 with holes", {0}, {1, 8, 0, 1000}, 10, 4.15},
    {"gaps 1..16", {0}, {1, 16, 0, 10000}, 0, 4.5},
    {"geometric gaps of mean 4", {0}, {1, 0, 4, 1000}, 0, 4.0},
    {"geometric gaps of mean 2, half gone", {0}, {1, 0, 2, 10000}, 50, 4.25},
};

static void dense_and_regular_keys_take_few_bits(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    for (size_t i = 0; i < sizeof size_cases / sizeof *size_cases; i++) {
        const size_case *wanted = &size_cases[i];
        id_list ids = wanted->ids;
        id_list_extend(&ids, KEYS, wanted->shape, &random);
        built_filter filter;
        built_filter_holding_out(&filter, id_list_keys(&ids), ids.count, 9,
                                 wanted->held_out_percent, &random);
        printf("%-36s %.2f bits a key\n", wanted->name, built_filter_bits_per_key(&filter));
        assert_true(built_filter_bits_per_key(&filter) <= wanted->most_bits);
        built_filter_free(&filter);
        id_list_free(&ids);
    }
}

static void random_keys_take_little_more_than_their_fingerprints(void **state) {
    (void)state;
    test_random random = test_random_new(2);
    id_list ids = {0};
    id_list_extend(&ids, 600000, (gap_shape){.unit = 1, .uniform_limit = (size_t)1 << 44}, &random);
    built_filter filter;
    built_filter_new(&filter, id_list_keys(&ids), ids.count, 9);
    printf("%-36s %.2f bits a key\n", "random", built_filter_bits_per_key(&filter));
    assert_true(built_filter_bits_per_key(&filter) <= 9.6);
    built_filter_free(&filter);
    id_list_free(&ids);
}

static void check_no_worse_than_the_backup(id_list *ids) {
    built_filter filter;
    built_filter_new(&filter, id_list_keys(ids), ids->count, 9);
    const size_t backup_pages =
        og_divide_up(ids->count, og_ribbon_capacity(OG_FILTER_ROOM_BYTES, 9));
    assert_in_range(filter.pages.count, 1, backup_pages);
    built_filter_free(&filter);
    id_list_free(ids);
}

/* The model is nearest to losing where gaps are wide or jumps are frequent. */
static void the_model_never_adds_pages(void **state) {
    (void)state;
    test_random random = test_random_new(3);
    for (size_t step = 1; step <= 8; step++) {
        id_list wide = {0}, broken = {0}, mixed = {0};
        id_list_extend(&wide, 34400, (gap_shape){.unit = 1, .uniform_limit = 64 * step}, &random);
        check_no_worse_than_the_backup(&wide);
        id_list_extend(&broken, 34400, (gap_shape){1, 4, 0, 3 * step}, &random);
        check_no_worse_than_the_backup(&broken);
        id_list_extend_mixed(&mixed, 34400, &random);
        check_no_worse_than_the_backup(&mixed);
    }
}

static void the_builder_streams(void **state) {
    (void)state;
    test_random random = test_random_new(4);
    id_list ids = {0};
    id_list_extend(&ids, 50000, (gap_shape){.unit = 1, .uniform_limit = (size_t)1 << 40}, &random);
    id_list_extend_mixed(&ids, 50000, &random);
    const og_slice *keys = id_list_keys(&ids);
    og_budget budget = {.limit_bytes = SIZE_MAX};
    og_filter_builder *builder;
    assert_ok(og_filter_builder_new(&budget, 9, &builder));
    for (size_t i = 0; i < ids.count; i++)
        assert_ok(og_filter_builder_add(builder, keys[i], og_key_hash(keys[i])));
    assert_int_equal(og_filter_builder_bytes(builder), budget.used_bytes);

    og_page_list pages, directory;
    assert_ok(og_filter_builder_finish(builder, &pages, &directory));
    const size_t working_bytes = budget.used_bytes - pages.region.size - directory.region.size;
    printf("%-36s %zu KiB\n", "working memory", working_bytes / OG_KIB);
    assert_true(working_bytes <= 128 * OG_KIB);
    og_filter_builder_free(builder);
    og_page_list_free(&pages);
    og_page_list_free(&directory);
    id_list_free(&ids);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_and_regular_keys_take_few_bits),
        cmocka_unit_test(random_keys_take_little_more_than_their_fingerprints),
        cmocka_unit_test(the_model_never_adds_pages),
        cmocka_unit_test(the_builder_streams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
