/* Transactions: snapshots, their own writes, and conflicts. */
#include "tests/engine/behaviour/store.h"

static void a_transaction_reads_its_own_writes_and_nobody_else_does(void **state) {
    (void)state;
    put_text(space, NULL, "a=1 b=2 c=3 e=5");
    og_txn *txn = begin(OG_WRITE);
    put_text(space, txn, "a=9 d=4");
    assert_ok(og_delete(space, txn, text("b")));
    assert_status(og_get(space, txn, text("b"), &got), OG_NOT_FOUND);
    assert_text(space, txn, "a=9 c=3 d=4 e=5");
    assert_ok(og_delete_range(space, txn, text("c"), text("e")));
    put_text(space, txn, "cc=7");
    assert_text(space, txn, "a=9 cc=7 e=5");
    assert_text(space, NULL, "a=1 b=2 c=3 e=5");
    assert_ok(og_txn_commit(txn));
    assert_text(space, NULL, "a=9 cc=7 e=5");
}

static void an_abort_applies_nothing(void **state) {
    (void)state;
    og_txn *txn = begin(OG_WRITE);
    put_text(space, txn, "a=1");
    og_txn_abort(txn);
    put_text(space, NULL, "b=2");
    assert_text(space, NULL, "b=2");
}

static void a_snapshot_outlasts_commits_flushes_and_merges(void **state) {
    (void)state;
    put_text(space, NULL, "a=1 b=2");
    og_txn *txn = begin(OG_READ);
    put_text(space, NULL, "a=9 c=3");
    assert_ok(og_delete(space, NULL, text("b")));
    assert_text(space, txn, "a=1 b=2");
    assert_ok(og_compact(db));
    assert_text(space, txn, "a=1 b=2");
    assert_status(og_put(space, txn, text("x"), text("1")), OG_INVALID);
    assert_ok(og_txn_commit(txn));
}

static void get_b(og_txn *txn) {
    assert_ok(og_get(space, txn, text("b"), &got));
}

static void miss_c(og_txn *txn) {
    assert_status(og_get(space, txn, text("c"), &got), OG_NOT_FOUND);
}

static void get_many_b(og_txn *txn) {
    og_status status = OG_IO;
    assert_ok(og_get_many(space, txn, (og_slice[]){text("b")}, 1, &got, &status));
}

static void scan_b_to_d(og_txn *txn) {
    og_cursor *cursor = cursor_on(space, txn);
    assert_ok(og_cursor_seek(cursor, text("b")));
    assert_ok(og_cursor_next(cursor));
    og_cursor_close(cursor);
}

static void scan_back_from_c(og_txn *txn) {
    og_cursor *cursor = cursor_on(space, txn);
    assert_ok(og_cursor_floor(cursor, text("c")));
    assert_status(og_cursor_prev(cursor), OG_NOT_FOUND);
    og_cursor_close(cursor);
}

static void write_b_blindly(og_txn *txn) {
    put_text(space, txn, "b=7");
}

static void put_new(og_slice key) {
    assert_ok(og_put(space, NULL, key, text("new")));
}

static void delete_one(og_slice key) {
    assert_ok(og_delete(space, NULL, key));
}

static void delete_from(og_slice key) {
    assert_ok(og_delete_range(space, NULL, key, OG_END));
}

static void load_new(og_slice key) {
    og_bulk *bulk = begin_bulk();
    assert_ok(og_bulk_put(bulk, key, text("new")));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

/* On rows b, d and f: what a transaction reads, what another then does, and the first's fate. */
static const struct race {
    void (*read)(og_txn *txn);
    void (*change)(og_slice key);
    const char *key;
    og_status fate;
} races[] = {
    {get_b, put_new, "b", OG_CONFLICT},
    {get_b, delete_one, "b", OG_CONFLICT},
    {get_b, delete_from, "a", OG_CONFLICT},
    {get_b, load_new, "b", OG_CONFLICT},
    {get_b, put_new, "d", OG_OK},
    {get_b, delete_from, "c", OG_OK},
    {get_b, load_new, "d", OG_OK},
    {get_many_b, put_new, "b", OG_CONFLICT},
    {miss_c, put_new, "c", OG_CONFLICT},
    {scan_b_to_d, put_new, "c", OG_CONFLICT},
    {scan_b_to_d, load_new, "c", OG_CONFLICT},
    {scan_b_to_d, delete_one, "d", OG_CONFLICT},
    {scan_b_to_d, delete_from, "c", OG_CONFLICT},
    {scan_b_to_d, put_new, "a", OG_OK},
    {scan_b_to_d, put_new, "e", OG_OK},
    {scan_b_to_d, delete_from, "e", OG_OK},
    {scan_back_from_c, put_new, "", OG_CONFLICT},
    {scan_back_from_c, put_new, "c", OG_CONFLICT},
    {scan_back_from_c, put_new, "cc", OG_OK},
    {write_b_blindly, put_new, "b", OG_OK},
};

static void run_races(bool with_flush) {
    for (size_t i = 0; i < sizeof races / sizeof *races; i++) {
        delete_from(text(""));
        put_text(space, NULL, "b=1 d=2 f=3");
        og_txn *txn = begin(OG_WRITE);
        races[i].read(txn);
        put_text(space, txn, "z=1");
        races[i].change(text(races[i].key));
        if (with_flush)
            assert_ok(og_flush(db));
        const og_status fate = og_txn_commit(txn);
        if (fate != races[i].fate)
            fail_msg("race %zu gave %s", i, og_status_name(fate));
        assert_status(og_get(space, NULL, text("z"), &got), fate == OG_OK ? OG_OK : OG_NOT_FOUND);
    }
}

static void a_commit_conflicts_only_if_what_it_read_has_changed(void **state) {
    (void)state;
    run_races(false);
}

static void conflicts_and_phantoms_are_found_across_a_flush(void **state) {
    (void)state;
    run_races(true);
}

static void write_skew_is_a_conflict(void **state) {
    (void)state;
    put_text(space, NULL, "alice=on bob=on");
    og_txn *first = begin(OG_WRITE), *second = begin(OG_WRITE);
    assert_ok(og_get(space, first, text("bob"), &got));
    assert_ok(og_get(space, second, text("alice"), &got));
    put_text(space, first, "alice=off");
    put_text(space, second, "bob=off");
    assert_ok(og_txn_commit(first));
    assert_status(og_txn_commit(second), OG_CONFLICT);
    assert_text(space, NULL, "alice=off bob=on");
}

static void a_cursor_still_open_at_the_commit_counts_as_read(void **state) {
    (void)state;
    put_text(space, NULL, "b=1");
    og_txn *txn = begin(OG_WRITE);
    og_cursor *cursor = cursor_on(space, txn);
    assert_ok(og_cursor_first(cursor));
    put_text(space, txn, "z=1");
    put_text(space, NULL, "a=1");
    assert_status(og_txn_commit(txn), OG_CONFLICT);
    assert_status(og_cursor_next(cursor), OG_INVALID);
    assert_status(og_cursor_row(cursor, NULL, NULL), OG_INVALID);
    assert_status(og_close(db), OG_BUSY);
    og_cursor_close(cursor);
}

static void a_failed_write_fails_the_commit(void **state) {
    (void)state;
    static const char long_key[OG_MAX_KEY_BYTES + 1];
    og_txn *txn = begin(OG_WRITE);
    put_text(space, txn, "a=1");
    assert_status(og_put(space, txn, og_slice_of(long_key, sizeof long_key), text("")), OG_TOO_BIG);
    assert_status(og_txn_commit(txn), OG_TOO_BIG);
    assert_text(space, NULL, "");
}

static void a_transaction_too_large_for_the_budget_applies_nothing(void **state) {
    (void)state;
    og_txn *txn = begin(OG_WRITE);
    og_status status = OG_OK;
    for (uint64_t i = 0; status == OG_OK && i < OG_MIN_MEMORY_BYTES / VALUE_BYTES; i++)
        status = og_put(space, txn, KEY(i), VALUE(i, 0));
    assert_status(status, OG_TOO_BIG);
    assert_error_has("og_bulk_begin");
    assert_status(og_txn_commit(txn), OG_TOO_BIG);
    put_text(space, NULL, "a=1");
    assert_text(space, NULL, "a=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(a_transaction_reads_its_own_writes_and_nobody_else_does),
        store_test(an_abort_applies_nothing),
        store_test(a_snapshot_outlasts_commits_flushes_and_merges),
        store_test(a_commit_conflicts_only_if_what_it_read_has_changed),
        store_test(conflicts_and_phantoms_are_found_across_a_flush),
        store_test(write_skew_is_a_conflict),
        store_test(a_cursor_still_open_at_the_commit_counts_as_read),
        store_test(a_failed_write_fails_the_commit),
        store_test(a_transaction_too_large_for_the_budget_applies_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
