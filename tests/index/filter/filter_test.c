/* F1 and F2, which built_filter checks, on every shape of keys. */
#include "index/key.h"
#include "tests/index/filter/built_filter.h"
#include "tests/support/test.h"

#include <stdio.h>

static void hard_key_sets_pass_and_held_out_keys_do_not(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        key_set set = key_set_new(kind, 10000, &random);
        for (size_t percent = 0; percent <= 60; percent += 30) {
            built_filter filter;
            built_filter_holding_out(&filter, set.keys, set.count, 9, percent, &random);
            built_filter_free(&filter);
        }
        key_set_free(&set);
    }
}

/* The key a byte shorter, a zero byte longer, or with one bit flipped. */
static og_slice neighbour_of(og_slice key, size_t way, uint8_t *bytes, test_random *random) {
    og_copy(bytes, key.data, key.size);
    bytes[key.size] = 0;
    if (way == 0 || key.size == 0)
        return og_slice_of(bytes, key.size + 1);
    if (way == 1)
        return og_slice_of(bytes, key.size - 1);
    const size_t position = way == 2 ? key.size - 1 : test_random_below(random, key.size);
    bytes[position] ^= (uint8_t)(1U << test_random_below(random, 8));
    return og_slice_of(bytes, key.size);
}

static void check_neighbours(const key_set *set, test_random *random) {
    built_filter filter;
    built_filter_new(&filter, set->keys, set->count, 9);
    size_t asked = 0, passed = 0;
    for (size_t i = 0; i < set->count; i++) {
        uint8_t bytes[OG_MAX_KEY_BYTES + 1];
        const size_t way = i % 4;
        /* Keys of one size share their shorter neighbours, which would count many times over. */
        if (way == 1 && i > 4 &&
            og_key_shared_bytes(set->keys[i - 4], set->keys[i]) + 1 >= set->keys[i].size)
            continue;
        const og_slice key = neighbour_of(set->keys[i], way, bytes, random);
        const size_t rank = key_set_rank(set, key);
        if (rank < set->count && og_key_equal(set->keys[rank], key))
            continue;
        asked++;
        passed += built_filter_passes(&filter, key);
    }
    built_filter_check_rate(&filter, passed, asked);
    built_filter_free(&filter);
}

static void keys_right_beside_added_ones_are_ruled_out(void **state) {
    (void)state;
    test_random random = test_random_new(2);
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        key_set set = key_set_new(kind, 10000, &random);
        check_neighbours(&set, &random);
        key_set_free(&set);
    }
    id_list ids = {.prefix = "order/", .digits = 9};
    id_list_extend(&ids, 20000, (gap_shape){.unit = 1, .mean = 3}, &random);
    check_neighbours(&(key_set){.keys = id_list_keys(&ids), .count = ids.count}, &random);
    id_list_free(&ids);
}

static void mixed_stretches_work_with_every_fingerprint(void **state) {
    (void)state;
    test_random random = test_random_new(3);
    for (unsigned bits = OG_FILTER_MIN_FINGERPRINT_BITS; bits <= OG_FILTER_MAX_FINGERPRINT_BITS;
         bits++) {
        id_list ids = {.prefix = bits % 2 ? "events/" : NULL, .digits = bits % 3 ? 0 : 20};
        id_list_extend_mixed(&ids, 40000, &random);
        const og_slice *keys = id_list_keys(&ids);
        for (size_t percent = 0; percent <= 20; percent += 20) {
            built_filter filter;
            built_filter_holding_out(&filter, keys, ids.count, bits, percent, &random);
            built_filter_free(&filter);
        }
        id_list_free(&ids);
    }
}

static void the_backup_keeps_its_rate(void **state) {
    (void)state;
    test_random random = test_random_new(4);
    id_list ids = {0};
    id_list_extend(&ids, 300000, (gap_shape){.unit = 1, .uniform_limit = (size_t)1 << 40}, &random);
    built_filter filter;
    const size_t passed =
        built_filter_holding_out(&filter, id_list_keys(&ids), ids.count, 9, 90, &random);
    assert_in_range(passed, 400, 650); /* 270,000 / 512 is 527 */
    built_filter_free(&filter);
    id_list_free(&ids);
}

static void a_modelled_page_rules_out_everything_else(void **state) {
    (void)state;
    test_random random = test_random_new(5);
    for (size_t limit = 1; limit <= 64; limit *= 2) {
        id_list ids = {.last = 1000};
        id_list_extend(&ids, 2000, (gap_shape){.unit = 3, .uniform_limit = limit}, &random);
        built_filter filter;
        built_filter_new(&filter, id_list_keys(&ids), ids.count, 9);
        size_t passed = 0;
        for (uint64_t id = 0; id < ids.last + 1000; id++) {
            uint8_t key[8];
            og_store_be64(key, id);
            passed += built_filter_passes(&filter, og_slice_of(key, sizeof key));
        }
        assert_int_equal(passed, ids.count);
        built_filter_free(&filter);
        id_list_free(&ids);
    }
}

static void any_key_may_be_the_last(void **state) {
    (void)state;
    test_random random = test_random_new(6);
    id_list ids = {0};
    id_list_extend(&ids, 1900, (gap_shape){.unit = 1, .uniform_limit = (size_t)1 << 40}, &random);
    id_list_extend(&ids, 400, (gap_shape){.unit = 1, .uniform_limit = 64}, &random);
    const og_slice *keys = id_list_keys(&ids);
    /* With 16 bits, the first page ends among the dense keys. */
    for (size_t count = 0; count <= ids.count; count += count < 150 || count >= 1950 ? 1 : 100) {
        built_filter filter;
        built_filter_new(&filter, keys, count, 16);
        if (count == ids.count)
            assert_int_equal(filter.pages.count, 2);
        built_filter_free(&filter);
    }
    id_list_free(&ids);
}

/* With huge strides, the coordinates under different prefixes interleave and wrap around. */
static void stretches_with_overlapping_coordinates_all_pass(void **state) {
    (void)state;
    test_random random = test_random_new(7);
    id_list ids = {0};
    for (int group = 0; group < 200; group++) {
        char prefix[16];
        (void)snprintf(prefix, sizeof prefix, "%03d/", group);
        ids.prefix = prefix;
        ids.last = 0;
        id_list_extend(&ids, 200, (gap_shape){.unit = UINT64_C(1) << 54, .uniform_limit = 2},
                       &random);
    }
    built_filter filter;
    built_filter_holding_out(&filter, id_list_keys(&ids), ids.count, 9, 10, &random);
    built_filter_free(&filter);
    id_list_free(&ids);
}

static void arguments_out_of_range_are_refused(void **state) {
    (void)state;
    og_budget budget = {.limit_bytes = SIZE_MAX};
    og_filter_builder *builder;
    assert_status(og_filter_builder_new(&budget, 3, &builder), OG_INVALID);
    assert_status(og_filter_builder_new(&budget, 17, &builder), OG_INVALID);
    assert_null(builder);
    assert_ok(og_filter_builder_new(&budget, 9, &builder));
    static const uint8_t bytes[OG_MAX_KEY_BYTES + 1];
    assert_status(og_filter_builder_add(builder, og_slice_of(bytes, sizeof bytes), 0), OG_TOO_BIG);
    og_filter_builder_free(builder);
    assert_int_equal(budget.used_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_key_sets_pass_and_held_out_keys_do_not),
        cmocka_unit_test(keys_right_beside_added_ones_are_ruled_out),
        cmocka_unit_test(mixed_stretches_work_with_every_fingerprint),
        cmocka_unit_test(the_backup_keeps_its_rate),
        cmocka_unit_test(a_modelled_page_rules_out_everything_else),
        cmocka_unit_test(any_key_may_be_the_last),
        cmocka_unit_test(stretches_with_overlapping_coordinates_all_pass),
        cmocka_unit_test(arguments_out_of_range_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
