/* The order that a memtable gives its keys, however many threads work it out. */
#include "engine/memtable/memtable_source.h"
#include "tests/support/key_sets.h"
#include "tests/support/test.h"

#define KEYS 70000
#define LONG_KEYS 2000
#define SPACES 2

static og_budget budget = {.limit_bytes = 1024 * OG_MIB};

/* Before each portion but the first, it sorts ahead. */
static og_memtable *fill_shuffled(const key_set *set, size_t portions) {
    og_batch batch = {.budget = &budget};
    og_memtable *memtable = NULL;
    assert_ok(og_memtable_new(&budget, 64 * OG_MIB, 0, &memtable));
    for (size_t portion = 1, step = 0; portion <= portions; portion++) {
        og_memtable_sort_ahead(memtable);
        for (; step < set->count * portion / portions; step++)
            for (uint32_t space = SPACES; space-- > 0;)
                assert_ok(og_batch_add(
                    &batch, &(og_write){.space = space,
                                        .key = set->keys[step * 2654435761U % set->count]}));
        require(og_memtable_has_room(memtable, &batch.totals));
        assert_ok(og_memtable_prepare(memtable, &batch.totals));
        og_memtable_apply(memtable, og_batch_writes(&batch), 0);
        og_batch_clear(&batch);
    }
    og_batch_free(&batch);
    return memtable;
}

static void assert_in_order(og_memtable *memtable, uint32_t space, const key_set *set) {
    og_merger merger = {0};
    assert_ok(og_memtable_add_sources(memtable, og_memtable_mark(memtable), space, &merger));
    assert_ok(og_merger_seek(&merger, OG_FIRST_ROW));
    for (size_t i = 0; i < set->count; i++) {
        require(merger.top && og_key_equal(merger.top->row.key, set->keys[i]));
        assert_ok(og_merger_step(&merger));
    }
    assert_null(merger.top);
    og_merger_close(&merger);
}

static void keys_of_every_shape_are_sorted_by_one_to_four_threads(void **state) {
    (void)state;
    test_random random = test_random_new(0);
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        const bool is_long = kind >= KEY_SET_LONG_PREFIX && kind <= KEY_SET_TRAILING_ZEROS;
        key_set set = key_set_new(kind, is_long ? LONG_KEYS : KEYS, &random);
        for (size_t helper_count = 0; helper_count < 4; helper_count++) {
            og_memtable *memtable = fill_shuffled(&set, 1);
            assert_int_equal(og_memtable_sort(memtable, helper_count), set.count > 0);
            for (uint32_t space = 0; space < SPACES; space++)
                assert_in_order(memtable, space, &set);
            og_memtable_unref(memtable);
        }
        key_set_free(&set);
    }
    assert_int_equal(budget.used_bytes, 0);
}

static void segments_sorted_ahead_serve_a_flush_and_are_joined_for_a_cursor(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    key_set set = key_set_new(KEY_SET_TENANTS, KEYS, &random);
    for (int is_flushed = 0; is_flushed < 2; is_flushed++) {
        og_memtable *memtable = fill_shuffled(&set, OG_MAX_SEGMENTS + 3);
        if (is_flushed)
            assert_int_equal(og_memtable_sort(memtable, 0), OG_MAX_SEGMENTS);
        assert_in_order(memtable, 0, &set);
        assert_int_equal(memtable->segment_count, is_flushed ? OG_MAX_SEGMENTS : 1);
        og_memtable_unref(memtable);
    }
    key_set_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_of_every_shape_are_sorted_by_one_to_four_threads),
        cmocka_unit_test(segments_sorted_ahead_serve_a_flush_and_are_joined_for_a_cursor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
