/* What reads cost, by the store's own counters. */
#include "engine/open.h"
#include "pager/page.h"
#include "tests/engine/behaviour/store.h"

#include "tests/support/key_sets.h"
#include <stdio.h>

#include <errno.h>
#include <fcntl.h>

#define ROWS 200000 /* ten times the smallest budget */
#define GETS 10000
#define HOT_ROWS 2000

static void get_at_random(const key_set *set, test_random *random) {
    for (int i = 0; i < GETS; i++) {
        const size_t number = test_random_below(random, set->count);
        assert_get(space, NULL, set->keys[number], VALUE(number, 0));
    }
}

static void assert_one_page_a_get(key_set_kind kind) {
    test_random random = test_random_new(kind);
    key_set set = key_set_new(kind, ROWS, &random);
    og_bulk *bulk = begin_bulk();
    for (size_t i = 0; i < set.count; i++)
        assert_ok(og_bulk_put(bulk, set.keys[i], VALUE(i, 0)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    store_open(READER);
    get_at_random(&set, &random);
    const og_stats before = stats_of(db);
    get_at_random(&set, &random);
    const og_stats after = stats_of(db);
    assert_in_range(after.read_bytes - before.read_bytes, GETS / 2 * OG_PAGE_BYTES,
                    GETS * OG_PAGE_BYTES);
    assert_in_range(after.memory_used_bytes, 1, OG_MIN_MEMORY_BYTES);
    key_set_free(&set);
}

static void a_get_reads_one_page_on_random_keys(void **state) {
    (void)state;
    assert_one_page_a_get(KEY_SET_RANDOM);
}

static void a_get_reads_one_page_on_clustered_keys(void **state) {
    (void)state;
    assert_one_page_a_get(KEY_SET_CLUSTERED);
}

static void a_get_reads_one_page_on_text_keys(void **state) {
    (void)state;
    assert_one_page_a_get(KEY_SET_TENANTS);
}

/* Each lies in a page of its own, and those pages are four times the budget. */
static uint64_t reads_for_the_hot_rows(void) {
    const uint64_t before = stats_of(db).read_requests;
    for (uint64_t step = 0; step < HOT_ROWS; step++) {
        const uint64_t number = shuffled(step, HOT_ROWS) * (ROWS / HOT_ROWS);
        assert_get(space, NULL, KEY(number), VALUE(number, 0));
    }
    return stats_of(db).read_requests - before;
}

static void hot_rows_stay_cached_through_a_scan_until_they_change(void **state) {
    (void)state;
    load_numbered(ROWS, 0);
    store_open(SMALL);
    assert_in_range(stats_of(db).read_bytes, 0, 4 * OG_PAGE_BYTES);
    assert_in_range(reads_for_the_hot_rows(), HOT_ROWS, 2 * HOT_ROWS);
    for (int i = 0; i < 3; i++)
        reads_for_the_hot_rows();
    assert_in_range(reads_for_the_hot_rows(), 0, HOT_ROWS / 20);
    require(stats_of(db).row_cache_hits > HOT_ROWS);

    assert_int_equal(count_numbered(space, NULL, 0), ROWS);
    assert_in_range(reads_for_the_hot_rows(), 0, HOT_ROWS / 20);

    assert_ok(og_put(space, NULL, KEY(0), text("new")));
    assert_ok(og_flush(db));
    assert_get(space, NULL, KEY(0), text("new"));
}

static void a_store_that_fits_is_read_once_and_needs_no_row_cache(void **state) {
    (void)state;
    load_numbered(ROWS / 50, 0);
    store_open(READER);
    uint64_t reads[2];
    for (size_t round = 0; round < 2; round++) {
        for (uint64_t number = 0; number < ROWS / 50; number++)
            assert_get(space, NULL, KEY(number), VALUE(number, 0));
        reads[round] = stats_of(db).read_requests;
    }
    assert_int_equal(reads[1], reads[0]);
    assert_int_equal(stats_of(db).row_cache_bytes, 0);
}

static void a_scan_reads_each_page_once_and_many_at_a_time(void **state) {
    (void)state;
    load_numbered(ROWS / 5, 0);
    store_open(READER);
    assert_int_equal(count_numbered(space, NULL, 0), ROWS / 5);
    const og_stats stats = stats_of(db);
    assert_in_range(stats.read_bytes, 1, stats.disk_bytes);
    assert_in_range(stats.read_requests, 1, stats.data_pages / 2);
}

static int open_without_direct_io(const og_file_ops *ops, int folder, const char *name, int flags) {
    return flags & O_DIRECT ? -EINVAL : og_system_file_ops.open(ops, folder, name, flags);
}

static int deny_queue(const og_file_ops *ops, void **queue) {
    (void)ops;
    (void)queue;
    return -EPERM;
}

static void stat_says_what_the_system_refused_and_all_still_works(void **state) {
    (void)state;
    static og_file_ops ops;
    ops = og_system_file_ops;
    ops.open = open_without_direct_io;
    ops.queue_open = deny_queue;
    assert_ok(og_open_with(&ops, STORE, OPTIONS(.direct_io = true), &db));
    space = og_main_space(db);
    require(!stats_of(db).direct_io && !stats_of(db).io_uring);
    load_numbered(ROWS / 50, 0);
    assert_int_equal(count_numbered(space, NULL, 0), ROWS / 50);
}

static void direct_io_writes_and_reads_the_same_rows(void **state) {
    (void)state;
    store_open(OPTIONS(.memory_bytes = OG_MIN_MEMORY_BYTES, .direct_io = true, .no_sync = true));
    put_numbered(ROWS / 20, 0);
    static const uint8_t large[300001] = {1};
    assert_ok(og_put(space_named("large"), NULL, text("a"), og_slice_of(large, sizeof large)));
    assert_ok(og_compact(db));
    assert_int_equal(count_numbered(space, NULL, 0), ROWS / 20);
    assert_get(space_named("large"), NULL, text("a"), og_slice_of(large, sizeof large));
}

/* The outlier leaves its page with no prefix, so all the other keys have one head. */
static void keys_are_found_among_any_number_of_equal_heads(void **state) {
    (void)state;
    for (unsigned count = 2; count <= 512; count *= 2) {
        char key[16];
        put_text(space, NULL, "a=outlier");
        for (unsigned i = 0; i < count; i++) {
            (void)snprintf(key, sizeof key, "same%04u", 2 * i);
            assert_ok(og_put(space, NULL, text(key), text(key + 6)));
        }
        assert_ok(og_compact(db));
        for (unsigned i = 0; i < 2 * count; i++) {
            (void)snprintf(key, sizeof key, "same%04u", i);
            if (i % 2 == 0)
                assert_get(space, NULL, text(key), text(key + 6));
            else
                assert_status(og_get(space, NULL, text(key), &got), OG_NOT_FOUND);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(keys_are_found_among_any_number_of_equal_heads),
        store_test(a_get_reads_one_page_on_random_keys),
        store_test(a_get_reads_one_page_on_clustered_keys),
        store_test(a_get_reads_one_page_on_text_keys),
        store_test(hot_rows_stay_cached_through_a_scan_until_they_change),
        store_test(a_store_that_fits_is_read_once_and_needs_no_row_cache),
        store_test(a_scan_reads_each_page_once_and_many_at_a_time),
        bare_test(stat_says_what_the_system_refused_and_all_still_works),
        bare_test(direct_io_writes_and_reads_the_same_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
