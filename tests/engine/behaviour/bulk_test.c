/* Bulk loading. */
#include "tests/engine/behaviour/outside.h"

#define ROWS 60000

static void put_shuffled(og_bulk *bulk, uint64_t edition) {
    for (uint64_t step = 0; step < ROWS; step++) {
        const uint64_t number = shuffled(step, ROWS);
        assert_ok(og_bulk_put(bulk, KEY(number), VALUE(number, edition)));
    }
}

static void note_progress(void *context, uint64_t done, uint64_t total) {
    uint64_t *last = context;
    assert_in_range(done, *last, total);
    *last = done;
}

static void rows_of_any_order_are_sorted_within_the_budget_and_the_last_value_wins(void **state) {
    (void)state;
    og_bulk *bulk = begin_bulk();
    for (uint64_t edition = 0; edition < 3; edition++) {
        put_shuffled(bulk, edition);
        assert_in_range(stats_of(db).memory_used_bytes, 1, OG_MIN_MEMORY_BYTES);
    }
    assert_text(space, NULL, "");
    uint64_t done = 0;
    assert_ok(og_bulk_commit(bulk, note_progress, &done));
    require(done > 0);
    assert_int_equal(count_numbered(space, NULL, 2), ROWS);
    store_open(READER);
    assert_int_equal(count_numbered(space, NULL, 2), ROWS);
    assert_int_equal(stats_of(db).rows, ROWS);
    assert_int_equal(count_files("*.run"), stats_of(db).files);
    assert_ok(og_check(db, NULL));
}

static void the_last_of_neighbouring_repeats_wins_in_sorted_input(void **state) {
    (void)state;
    og_bulk *bulk = begin_bulk();
    for (uint64_t number = 0; number < ROWS / 3; number++)
        for (uint64_t edition = 0; edition < 3; edition++)
            assert_ok(og_bulk_put(bulk, KEY(number), VALUE(number, edition)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    assert_int_equal(count_numbered(space, NULL, 2), ROWS / 3);
}

static void sorted_input_is_written_once(void **state) {
    (void)state;
    load_numbered(ROWS, 0);
    assert_ok(og_flush(db));
    const og_stats stats = stats_of(db);
    assert_in_range(stats.written_bytes, ROWS * VALUE_BYTES, ROWS * (8 + VALUE_BYTES) / 4 * 5);
    require(stats.rows == ROWS && stats.rows_exact && stats.runs == 1);
}

static void a_load_is_newer_than_every_commit_before_its_own(void **state) {
    (void)state;
    put_text(space, NULL, "a=old b=old");
    og_bulk *bulk = begin_bulk();
    assert_ok(og_bulk_put(bulk, text("b"), text("bulk")));
    assert_ok(og_bulk_put(bulk, text("c"), text("bulk")));
    assert_ok(og_bulk_put(bulk, text("d"), text("bulk")));
    put_text(space, NULL, "c=meanwhile");
    og_txn *before = begin(OG_READ);
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    put_text(space, NULL, "d=after");
    assert_text(space, before, "a=old b=old c=meanwhile");
    og_txn_abort(before);
    store_open(SMALL);
    assert_text(space, NULL, "a=old b=bulk c=bulk d=after");
}

static void one_load_fills_several_spaces(void **state) {
    (void)state;
    og_bulk *bulk = begin_bulk();
    assert_ok(og_bulk_put(bulk, text("b"), text("2")));
    assert_ok(og_bulk_space(bulk, "ids", FORMAT(OG_KEYS_U64)));
    put_shuffled(bulk, 0);
    assert_ok(og_bulk_space(bulk, "empty", NULL));
    assert_ok(og_bulk_space(bulk, "", NULL));
    assert_ok(og_bulk_put(bulk, text("a"), text("1")));
    og_space *named = NULL;
    assert_status(og_space_open(db, "ids", &named), OG_NOT_FOUND);
    assert_ok(og_bulk_commit(bulk, NULL, NULL));

    assert_text(space, NULL, "a=1 b=2");
    assert_ok(og_space_open(db, "empty", &named));
    assert_text(named, NULL, "");
    assert_ok(og_space_open(db, "ids", &named));
    assert_int_equal(count_numbered(named, NULL, 0), ROWS);
    assert_int_equal(og_space_key_format(named), OG_KEYS_U64);
}

static og_bulk *begin_filling_a_new_space(void) {
    og_bulk *bulk = begin_bulk();
    assert_ok(og_bulk_space(bulk, "new", NULL));
    put_shuffled(bulk, 0);
    return bulk;
}

static void assert_no_trace(void) {
    assert_status(og_space_open(db, "new", &(og_space *){NULL}), OG_NOT_FOUND);
    assert_int_equal(stats_of(db).rows, 0);
    store_close();
    assert_int_equal(count_files("*.run"), 0);
}

static void an_aborted_load_leaves_no_trace(void **state) {
    (void)state;
    og_bulk_abort(begin_filling_a_new_space());
    assert_no_trace();
}

static void a_failed_put_fails_the_load(void **state) {
    (void)state;
    og_bulk *bulk = begin_filling_a_new_space();
    assert_status(og_bulk_put(bulk, OG_END, text("")), OG_INVALID);
    assert_status(og_bulk_commit(bulk, NULL, NULL), OG_INVALID);
    assert_no_trace();
}

static void crash_in_a_load(void) {
    store_open(SMALL);
    begin_filling_a_new_space();
}

static void a_crash_in_a_load_leaves_no_trace(void **state) {
    (void)state;
    child_run(crash_in_a_load);
    require(count_files("*.run") > 0);
    store_open(SMALL);
    assert_no_trace();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(rows_of_any_order_are_sorted_within_the_budget_and_the_last_value_wins),
        store_test(the_last_of_neighbouring_repeats_wins_in_sorted_input),
        store_test(sorted_input_is_written_once),
        store_test(a_load_is_newer_than_every_commit_before_its_own),
        store_test(one_load_fills_several_spaces),
        store_test(an_aborted_load_leaves_no_trace),
        store_test(a_failed_put_fails_the_load),
        bare_test(a_crash_in_a_load_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
