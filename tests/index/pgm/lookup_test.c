/* P1 to P3 of pgm.h, against the sorted keys themselves. */
#include "index/key.h"
#include "tests/index/pgm/built_index.h"
#include "tests/support/test.h"

#define PROBES_PER_ROW 6

/* A key at, just beside or some way from `key`. */
static og_slice probe_near(og_slice key, test_random *random, uint8_t *bytes) {
    og_copy(bytes, key.data, key.size);
    const size_t near_end = key.size - test_random_below(random, og_min(key.size, 3) + 1);
    const size_t kept =
        test_random_below(random, 4) == 0 ? test_random_below(random, key.size + 1) : near_end;
    const size_t added = og_min(test_random_below(random, 10), OG_MAX_KEY_BYTES - kept);
    const size_t filling = test_random_below(random, 3);
    if (filling == 0)
        test_random_fill(random, bytes + kept, added);
    else
        memset(bytes + kept, filling == 1 ? 0 : 0xff, added);
    return og_slice_of(bytes, kept + added);
}

/* The key's target holds either the row at or after it, or the row before it. */
static size_t check_probe(const built_index *index, const key_set *set, og_slice key) {
    const size_t target = built_index_find(index, key, NULL);
    const size_t rank = key_set_rank(set, key);
    const bool is_present = rank < set->count && og_key_equal(set->keys[rank], key);
    if (rank < index->starts[target] || rank + is_present > index->starts[target + 1])
        fail_msg("%s: a key of rank %zu finds target %zu", set->name, rank, target);
    return target;
}

static void check_probes_near(const built_index *index, const key_set *set, size_t row,
                              test_random *random) {
    uint8_t bytes[2][OG_MAX_KEY_BYTES];
    og_slice previous = set->keys[row];
    size_t previous_target = check_probe(index, set, previous);
    for (size_t i = 0; i < PROBES_PER_ROW; i++) {
        const og_slice probe = probe_near(set->keys[row], random, bytes[i % 2]);
        const size_t target = check_probe(index, set, probe);
        require(og_key_compare(previous, probe) < 0 ? previous_target <= target
                                                    : previous_target >= target);
        previous = probe;
        previous_target = target;
    }
}

static void check_index(const key_set *set, size_t rows_per_target, test_random *random) {
    built_index index;
    built_index_init(&index, set, rows_per_target);
    for (size_t target = 0; target < index.targets; target++)
        for (size_t row = index.starts[target]; row < index.starts[target + 1]; row++)
            if (built_index_find(&index, set->keys[row], NULL) != target)
                fail_msg("%s: row %zu misses target %zu", set->name, row, target);
    const size_t stride = 1 + index.targets / 300;
    for (size_t target = 1; target < index.targets; target += stride) {
        check_probes_near(&index, set, index.starts[target] - 1, random);
        check_probes_near(&index, set, index.starts[target], random);
    }
    uint8_t greatest[OG_MAX_KEY_BYTES];
    memset(greatest, 0xff, sizeof greatest);
    assert_int_equal(built_index_find(&index, og_slice_of(NULL, 0), NULL), 0);
    assert_int_equal(built_index_find(&index, og_slice_of(greatest, sizeof greatest), NULL),
                     index.targets - 1);
    built_index_free(&index);
}

static void every_key_finds_its_target(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    const size_t counts[] = {2, 3, 70, 12000}, rows_per_target[] = {1, 2, 5, 37};
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        const bool is_long = kind == KEY_SET_LONG_PREFIX || kind == KEY_SET_LONGEST;
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
            key_set set = key_set_new(kind, is_long ? og_min(counts[i], 1500) : counts[i], &random);
            for (size_t j = 0; j < sizeof rows_per_target / sizeof *rows_per_target; j++)
                check_index(&set, rows_per_target[j], &random);
            key_set_free(&set);
        }
    }
}

static void the_longest_keys_give_a_deep_index_that_still_branches(void **state) {
    (void)state;
    test_random random = test_random_new(2);
    key_set set = key_set_new(KEY_SET_LONGEST, 2000, &random);
    built_index index;
    built_index_init(&index, &set, 2);
    size_t levels, first_levels;
    built_index_find(&index, set.keys[0], &first_levels);
    assert_in_range(first_levels, 4, 10);
    assert_true(index.pages.count < index.targets);
    for (size_t row = 0; row < set.count; row++) {
        built_index_find(&index, set.keys[row], &levels);
        assert_in_range(levels, first_levels - 1, first_levels);
    }
    built_index_free(&index);
    key_set_free(&set);
}

static void keys_out_of_order_or_too_long_are_refused(void **state) {
    (void)state;
    static const uint8_t zeros[OG_MAX_KEY_BYTES + 1];
    const og_slice a = og_slice_of("a", 1), b = og_slice_of("b", 1);
    og_budget budget = {.limit_bytes = SIZE_MAX};
    og_pgm_builder *builder;
    assert_ok(og_pgm_builder_new(&budget, &builder));
    assert_status(og_pgm_builder_add(builder, b, a), OG_INVALID);
    assert_status(og_pgm_builder_add(builder, a, a), OG_INVALID);
    assert_status(og_pgm_builder_add(builder, og_slice_of(zeros, sizeof zeros), a), OG_INVALID);
    assert_ok(og_pgm_builder_add(builder, a, b));
    og_pgm_builder_free(builder);
    assert_int_equal(budget.used_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_finds_its_target),
        cmocka_unit_test(the_longest_keys_give_a_deep_index_that_still_branches),
        cmocka_unit_test(keys_out_of_order_or_too_long_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
