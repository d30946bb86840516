#include "index/key.h"
#include "tests/index/pgm/built_index.h"
#include "tests/support/test.h"

/* As with 100-byte values. */
#define ROWS_PER_PAGE 37

static void check_size(key_set_kind kind, size_t bytes_per_1000_rows, size_t wasted_rows_per_1000) {
    test_random random = test_random_new(kind);
    key_set set = key_set_new(kind, 200000, &random);
    built_index index;
    built_index_init(&index, &set, ROWS_PER_PAGE);
    assert_in_range(index.pages.count * OG_PAGE_BYTES * 1000 / set.count, 1, bytes_per_1000_rows);
    assert_in_range(index.early_cuts * 1000 / set.count, 0, wasted_rows_per_1000);
    built_index_free(&index);
    key_set_free(&set);
}

static void integers_take_at_most_64_bytes_for_1000_rows(void **state) {
    (void)state;
    check_size(KEY_SET_RANDOM, 64, 6);
    check_size(KEY_SET_CLUSTERED, 64, 5);
    check_size(KEY_SET_CONSECUTIVE, 64, 0);
}

static void tenant_keys_take_at_most_200_bytes_for_1000_rows(void **state) {
    (void)state;
    check_size(KEY_SET_TENANTS, 200, 15);
}

/* The shortest separators in pages, each as two lengths and its new bytes, with a whole one and its
 * offset every sixteen. One page more stands for all the upper levels. */
static size_t front_coded_pages(const built_index *index, const key_set *set) {
    size_t pages = 2, used = 0, in_page = 0;
    og_slice previous = {0};
    for (size_t target = 1; target < index->targets; target++) {
        og_slice fence = set->keys[index->starts[target]];
        fence.size = og_key_shared_bytes(set->keys[index->starts[target] - 1], fence) + 1;
        used += in_page++ % 16 == 0 ? 6 + fence.size
                                    : 2 + fence.size - og_key_shared_bytes(previous, fence);
        previous = fence;
        if (used > OG_PAGE_PAYLOAD_BYTES) {
            pages++;
            used = in_page = 0;
        }
    }
    return pages;
}

static size_t leaf_pages(const built_index *index) {
    size_t count = 0;
    for (uint32_t i = 0; i < index->pages.count; i++)
        count +=
            og_pgm_page_find(og_page_list_at(&index->pages, i), og_slice_of(NULL, 0)).is_target;
    return count;
}

static void no_key_set_costs_more_than_front_coding_or_much_working_memory(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        const bool is_long = kind == KEY_SET_LONG_PREFIX || kind == KEY_SET_LONGEST;
        key_set set = key_set_new(kind, is_long ? 600 : 40000, &random);
        for (size_t rows = 1; rows <= 3; rows += 2) {
            built_index index;
            built_index_init(&index, &set, rows);
            if (leaf_pages(&index) > front_coded_pages(&index, &set))
                fail_msg("%s: %zu leaves against %zu", set.name, leaf_pages(&index),
                         front_coded_pages(&index, &set));
            /* The finished pages, and a boundary for each, lie in regions with room to grow. */
            const size_t finished_bytes = index.pages.region.size * (is_long ? 2 : 1);
            assert_in_range(index.peak_bytes, 0, finished_bytes + 72 * OG_KIB);
            built_index_free(&index);
        }
        key_set_free(&set);
    }
}

static void integers_behind_a_prefix_are_modelled(void **state) {
    (void)state;
    static char names[20000][24];
    static og_slice keys[20000];
    const key_set set = {"prefixed", keys, sizeof keys / sizeof *keys};
    for (size_t i = 0; i < set.count; i++) {
        memcpy(names[i], i < set.count / 2 ? "tenant/7/orders" : "tenant/8/orders", 16);
        og_store_be64(names[i] + 16, 1000003 * i);
        keys[i] = og_slice_of(names[i], sizeof names[i]);
    }
    built_index index;
    built_index_init(&index, &set, 1);
    assert_true(index.pages.count * 3 <= front_coded_pages(&index, &set));
    for (size_t i = 0; i < set.count; i++)
        assert_int_equal(built_index_find(&index, keys[i], NULL), i);
    built_index_free(&index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_take_at_most_64_bytes_for_1000_rows),
        cmocka_unit_test(tenant_keys_take_at_most_200_bytes_for_1000_rows),
        cmocka_unit_test(no_key_set_costs_more_than_front_coding_or_much_working_memory),
        cmocka_unit_test(integers_behind_a_prefix_are_modelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
