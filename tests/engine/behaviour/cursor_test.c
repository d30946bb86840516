/* Cursors: their edges, floor, turning round, and following a log. */
#include "tests/engine/behaviour/store.h"

static og_cursor *cursor;

/* That a move arrived at this key, or with NULL that it found no row. */
static void assert_at(og_status moved, const char *expected) {
    og_slice key;
    assert_status(moved, expected ? OG_OK : OG_NOT_FOUND);
    assert_status(og_cursor_row(cursor, &key, NULL), moved);
    if (expected)
        assert_same(key, text(expected));
}

/* Judges rows b, d and f: in the memtable, in a run, and spread over both among deleted rows. */
static void in_each_layout(void (*judge)(void)) {
    for (int layout = 0; layout < 3; layout++) {
        put_text(space, NULL, layout == 0 ? "b=1 d=2 f=3" : layout == 2 ? "a=0 c=0 g=0" : "");
        if (layout > 0)
            assert_ok(og_flush(db));
        if (layout == 2) {
            assert_ok(og_delete(space, NULL, text("a")));
            assert_ok(og_delete_range(space, NULL, text("c"), OG_END));
            put_text(space, NULL, "d=2 f=3");
        }
        cursor = cursor_on(space, NULL);
        judge();
        og_cursor_close(cursor);
    }
}

static void judge_seeks(void) {
    assert_at(og_cursor_seek(cursor, text("")), "b");
    assert_at(og_cursor_seek(cursor, text("d")), "d");
    assert_at(og_cursor_seek(cursor, text("da")), "f");
    assert_at(og_cursor_seek(cursor, text("g")), NULL);
    assert_at(og_cursor_prev(cursor), "f");
    assert_at(og_cursor_seek(cursor, OG_END), NULL);
}

static void seek_finds_the_first_row_at_or_above(void **state) {
    (void)state;
    in_each_layout(judge_seeks);
}

static void judge_floors(void) {
    assert_at(og_cursor_floor(cursor, OG_END), "f");
    assert_at(og_cursor_floor(cursor, text("d")), "d");
    assert_at(og_cursor_floor(cursor, text("cz")), "b");
    assert_at(og_cursor_next(cursor), "d");
    assert_at(og_cursor_floor(cursor, text("a")), NULL);
    assert_at(og_cursor_next(cursor), "b");
    assert_at(og_cursor_floor(cursor, text("")), NULL);
}

static void floor_finds_the_last_row_at_or_below(void **state) {
    (void)state;
    in_each_layout(judge_floors);
}

static void judge_edges(void) {
    assert_status(og_cursor_row(cursor, NULL, NULL), OG_NOT_FOUND);
    assert_at(og_cursor_prev(cursor), "f");
    assert_at(og_cursor_next(cursor), NULL);
    assert_at(og_cursor_next(cursor), NULL);
    assert_at(og_cursor_prev(cursor), "f");
    assert_at(og_cursor_prev(cursor), "d");
    assert_at(og_cursor_next(cursor), "f");
    assert_at(og_cursor_first(cursor), "b");
    assert_at(og_cursor_prev(cursor), NULL);
    assert_at(og_cursor_prev(cursor), NULL);
    assert_at(og_cursor_next(cursor), "b");
    assert_at(og_cursor_last(cursor), "f");
}

static void past_an_end_the_opposite_move_returns_the_edge_row(void **state) {
    (void)state;
    in_each_layout(judge_edges);
}

static void an_empty_space_has_no_row_to_move_to(void **state) {
    (void)state;
    cursor = cursor_on(space, NULL);
    assert_at(og_cursor_first(cursor), NULL);
    assert_at(og_cursor_prev(cursor), NULL);
    assert_at(og_cursor_last(cursor), NULL);
    assert_at(og_cursor_floor(cursor, OG_END), NULL);
    og_cursor_close(cursor);
}

static void a_cursor_keeps_its_snapshot_and_its_row(void **state) {
    (void)state;
    put_text(space, NULL, "a=1 c=3");
    cursor = cursor_on(space, NULL);
    assert_at(og_cursor_first(cursor), "a");
    og_slice value;
    assert_ok(og_cursor_row(cursor, NULL, &value));
    put_text(space, NULL, "a=9 b=2");
    put_numbered(20000, 0);
    assert_ok(og_compact(db));
    assert_same(value, text("1"));
    assert_at(og_cursor_next(cursor), "c");
    og_cursor_close(cursor);
}

static void a_cursor_sees_what_its_transaction_writes_meanwhile(void **state) {
    (void)state;
    put_text(space, NULL, "a=1 c=3 e=5");
    og_txn *txn = begin(OG_WRITE);
    cursor = cursor_on(space, txn);
    assert_at(og_cursor_next(cursor), "a");
    assert_ok(og_delete(space, txn, text("a")));
    assert_ok(og_delete(space, txn, text("c")));
    put_text(space, txn, "b=2");
    assert_at(og_cursor_next(cursor), "b");
    assert_at(og_cursor_next(cursor), "e");
    assert_status(og_cursor_refresh(cursor), OG_INVALID);
    og_txn_abort(txn);
    assert_status(og_cursor_first(cursor), OG_INVALID);
    og_cursor_close(cursor);
}

static void refresh_keeps_the_place_even_if_its_row_is_gone(void **state) {
    (void)state;
    put_text(space, NULL, "b=1 d=2");
    cursor = cursor_on(space, NULL);
    assert_at(og_cursor_first(cursor), "b");
    put_text(space, NULL, "a=0 c=0");
    assert_ok(og_delete(space, NULL, text("b")));
    assert_ok(og_cursor_refresh(cursor));
    assert_ok(og_cursor_refresh(cursor));
    assert_status(og_cursor_row(cursor, NULL, NULL), OG_NOT_FOUND);
    assert_at(og_cursor_next(cursor), "c");
    og_cursor_close(cursor);
}

static void refresh_follows_a_growing_log(void **state) {
    (void)state;
    cursor = cursor_on(space, NULL);
    uint64_t written = 0, seen = 0;
    for (uint64_t round = 0; round < 60; round++) {
        for (const uint64_t end = written + round % 4 * 100; written < end; written++)
            assert_ok(og_put(space, NULL, KEY(written), VALUE(written, 0)));
        if (round % 25 == 24)
            assert_ok(og_flush(db));
        assert_ok(og_cursor_refresh(cursor));
        while (og_cursor_next(cursor) == OG_OK)
            assert_numbered_row(cursor, seen++, 0);
        assert_int_equal(seen, written);
    }
    og_cursor_close(cursor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(seek_finds_the_first_row_at_or_above),
        store_test(floor_finds_the_last_row_at_or_below),
        store_test(past_an_end_the_opposite_move_returns_the_edge_row),
        store_test(an_empty_space_has_no_row_to_move_to),
        store_test(a_cursor_keeps_its_snapshot_and_its_row),
        store_test(a_cursor_sees_what_its_transaction_writes_meanwhile),
        store_test(refresh_keeps_the_place_even_if_its_row_is_gone),
        store_test(refresh_follows_a_growing_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
