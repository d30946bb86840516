/* The stated limits, and calls that make no sense. */
#include "tests/engine/behaviour/store.h"

#include <unistd.h>

static const uint8_t zeros[OG_MAX_KEY_BYTES + 1];

static void the_shortest_and_the_longest_key_are_kept(void **state) {
    (void)state;
    uint8_t ones[OG_MAX_KEY_BYTES];
    const og_slice empty = {NULL, 0}, longest = {memset(ones, 0xFF, sizeof ones), sizeof ones};
    assert_ok(og_put(space, NULL, empty, longest));
    assert_ok(og_put(space, NULL, longest, empty));
    for (int round = 0; round < 3; round++) {
        assert_get(space, NULL, text(""), longest);
        assert_get(space, NULL, longest, empty);
        og_cursor *cursor = cursor_on(space, NULL);
        assert_ok(og_cursor_floor(cursor, OG_END));
        assert_row(cursor, longest, empty);
        assert_ok(og_cursor_prev(cursor));
        assert_row(cursor, empty, longest);
        og_cursor_close(cursor);
        if (round == 1)
            assert_ok(og_flush(db));
        store_open(SMALL);
    }
}

static void assert_key_is_refused(og_slice key, og_status expected) {
    assert_status(og_put(space, NULL, key, text("1")), expected);
    assert_status(og_delete(space, NULL, key), expected);
    assert_status(og_get(space, NULL, key, &got), expected);
    og_bulk *bulk = begin_bulk();
    assert_status(og_bulk_put(bulk, key, text("1")), expected);
    og_bulk_abort(bulk);
    assert_text(space, NULL, "");
}

static void a_key_or_value_over_its_limit_is_too_big(void **state) {
    (void)state;
    assert_key_is_refused(og_slice_of(zeros, sizeof zeros), OG_TOO_BIG);
    assert_status(og_put(space, NULL, text("a"), og_slice_of(zeros, OG_MAX_VALUE_BYTES + 1)),
                  OG_TOO_BIG);
}

static void the_end_and_a_null_pointer_are_not_keys(void **state) {
    (void)state;
    assert_key_is_refused(OG_END, OG_INVALID);
    assert_key_is_refused(og_slice_of(NULL, 1), OG_INVALID);
    assert_status(og_put(space, NULL, text("a"), og_slice_of(NULL, 1)), OG_INVALID);
}

static void null_arguments_are_invalid(void **state) {
    (void)state;
    og_stats stats;
    assert_status(og_open(STORE, NULL, NULL), OG_INVALID);
    assert_status(og_sync(NULL), OG_INVALID);
    assert_status(og_flush(NULL), OG_INVALID);
    assert_status(og_compact(NULL), OG_INVALID);
    assert_status(og_refresh(NULL), OG_INVALID);
    assert_status(og_destroy(NULL), OG_INVALID);
    assert_status(og_check(NULL, NULL), OG_INVALID);
    assert_status(og_stat(NULL, &stats, sizeof stats), OG_INVALID);
    assert_status(og_put(NULL, NULL, text("a"), text("1")), OG_INVALID);
    assert_status(og_delete_range(NULL, NULL, text("a"), OG_END), OG_INVALID);
    assert_status(og_get(space, NULL, text("a"), NULL), OG_INVALID);
    assert_status(og_get_many(space, NULL, NULL, 1, NULL, NULL), OG_INVALID);
    assert_status(og_txn_begin(db, OG_READ, NULL), OG_INVALID);
    assert_status(og_txn_commit(NULL), OG_INVALID);
    assert_status(og_cursor_open(space, NULL, NULL), OG_INVALID);
    assert_status(og_cursor_next(NULL), OG_INVALID);
    assert_status(og_cursor_row(NULL, NULL, NULL), OG_INVALID);
    assert_status(og_space_drop(NULL), OG_INVALID);
    assert_status(og_bulk_put(NULL, text("a"), text("1")), OG_INVALID);
    assert_status(og_bulk_commit(NULL, NULL, NULL), OG_INVALID);
}

static void close_abort_and_free_take_null(void **state) {
    (void)state;
    og_txn_abort(NULL);
    og_bulk_abort(NULL);
    og_cursor_close(NULL);
    og_buffer_free(NULL);
    assert_ok(og_close(NULL));
}

static void a_failure_nulls_its_out_handle(void **state) {
    (void)state;
    void *junk = &got;
    og_db *other = junk;
    og_txn *txn = junk;
    og_cursor *cursor = junk;
    og_space *named = junk;
    og_bulk *bulk = junk;
    assert_status(og_open("", NULL, &other), OG_INVALID);
    assert_status(og_txn_begin(NULL, OG_READ, &txn), OG_INVALID);
    assert_status(og_cursor_open(NULL, NULL, &cursor), OG_INVALID);
    assert_status(og_space_open(db, NULL, &named), OG_INVALID);
    assert_status(og_bulk_begin(NULL, &bulk), OG_INVALID);
    require(!other && !txn && !cursor && !named && !bulk);
}

static void bad_options_create_nothing(void **state) {
    (void)state;
    assert_status(og_open(STORE, OPTIONS(.memory_bytes = OG_MIN_MEMORY_BYTES - 1), &db),
                  OG_INVALID);
    assert_status(og_open(STORE, &(og_options){.struct_bytes = 1}, &db), OG_INVALID);
    require(access(STORE, F_OK) != 0);
}

static void the_default_budget_is_smaller_for_readers(void **state) {
    (void)state;
    const og_options defaults = OG_OPTIONS_INIT;
    store_open(&defaults);
    const og_stats writer = stats_of(db);
    assert_in_range(writer.memory_used_bytes, 0, OG_MIN_MEMORY_BYTES);
    store_open(OPTIONS(.read_only = true));
    assert_int_equal(stats_of(db).memory_budget_bytes,
                     og_min(writer.memory_budget_bytes, 256 * OG_MIB));
}

static void a_transaction_serves_only_its_own_store(void **state) {
    (void)state;
    og_db *other = NULL;
    assert_ok(og_open("other", SMALL, &other));
    og_txn *txn = begin(OG_WRITE);
    assert_status(og_get(og_main_space(other), txn, text("a"), &got), OG_INVALID);
    assert_status(og_put(og_main_space(other), txn, text("a"), text("1")), OG_INVALID);
    og_txn_abort(txn);
    assert_ok(og_close(other));
}

static void an_absent_key_empties_the_buffer_and_keeps_the_last_error(void **state) {
    (void)state;
    put_text(space, NULL, "a=1");
    assert_status(og_open("nowhere", READER, &(og_db *){NULL}), OG_NOT_FOUND);
    assert_get(space, NULL, text("a"), text("1"));
    assert_status(og_get(space, NULL, text("b"), &got), OG_NOT_FOUND);
    assert_int_equal(got.size, 0);
    assert_error_has("nowhere");
}

static void inputs_are_copied_before_the_call_returns(void **state) {
    (void)state;
    char bytes[] = "a";
    og_txn *txn = begin(OG_WRITE);
    assert_ok(og_put(space, txn, text(bytes), text(bytes)));
    bytes[0] = 'b';
    assert_ok(og_txn_commit(txn));
    assert_text(space, NULL, "a=a");
}

static void stat_fills_no_more_than_it_is_given(void **state) {
    (void)state;
    og_stats stats = {.rows = 9, .runs = 9};
    assert_ok(og_stat(db, &stats, offsetof(og_stats, runs)));
    require(stats.rows == 0 && stats.runs == 9);
}

static void prefix_end_bounds_a_prefix(void **state) {
    (void)state;
    og_slice end;
    assert_ok(og_prefix_end(text("ab"), &got, &end));
    assert_same(end, text("ac"));
    assert_ok(og_prefix_end(text("a\xFF\xFF"), &got, &end));
    assert_same(end, text("b"));
    assert_ok(og_prefix_end(text("\xFF"), &got, &end));
    assert_int_equal(end.size, OG_END.size);
    assert_ok(og_prefix_end(text(""), &got, &end));
    assert_int_equal(end.size, OG_END.size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(the_shortest_and_the_longest_key_are_kept),
        store_test(a_key_or_value_over_its_limit_is_too_big),
        store_test(the_end_and_a_null_pointer_are_not_keys),
        store_test(null_arguments_are_invalid),
        cmocka_unit_test(close_abort_and_free_take_null),
        store_test(a_failure_nulls_its_out_handle),
        bare_test(bad_options_create_nothing),
        bare_test(the_default_budget_is_smaller_for_readers),
        store_test(a_transaction_serves_only_its_own_store),
        store_test(an_absent_key_empties_the_buffer_and_keeps_the_last_error),
        store_test(inputs_are_copied_before_the_call_returns),
        store_test(stat_fills_no_more_than_it_is_given),
        bare_test(prefix_end_bounds_a_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
