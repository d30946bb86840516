/* Spaces: separate ordered maps in one store. */
#include "tests/engine/behaviour/store.h"

static void spaces_keep_their_rows_apart(void **state) {
    (void)state;
    og_txn *txn = begin(OG_WRITE);
    put_text(space, txn, "a=main");
    put_text(space_named("one"), txn, "a=1 b=1");
    put_text(space_named("two"), txn, "a=2 c=2");
    assert_ok(og_txn_commit(txn));
    assert_ok(og_delete_range(space_named("one"), NULL, text("b"), OG_END));
    for (int round = 0; round < 3; round++) {
        assert_text(space, NULL, "a=main");
        assert_text(space_named("one"), NULL, "a=1");
        assert_text(space_named("two"), NULL, "a=2 c=2");
        if (round == 1)
            assert_ok(og_compact(db));
        store_open(SMALL);
    }
    og_stats stats;
    assert_ok(og_space_stat(space_named("two"), &stats, sizeof stats));
    require(stats.rows == 2 && stats.rows_exact && stats_of(db).rows == 4);
}

static void open_finds_a_space_but_never_creates_it(void **state) {
    (void)state;
    og_space *found = NULL;
    assert_status(og_space_open(db, "one", &found), OG_NOT_FOUND);
    og_space *made = space_named("one");
    assert_ok(og_space_open(db, "one", &found));
    assert_ptr_equal(found, made);
    assert_ok(og_space_open(db, "", &found));
    assert_ptr_equal(found, space);
}

static void names_are_listed_in_byte_order(void **state) {
    (void)state;
    assert_ok(og_space_list(db, &got));
    assert_int_equal(got.size, 0);
    space_named("b");
    space_named("\xC3\xA9");
    space_named("ab");
    space_named("a");
    store_open(READER);
    static const char names[] = "a\0ab\0b\0\xC3\xA9";
    assert_ok(og_space_list(db, &got));
    assert_same(og_slice_of(got.data, got.size), og_slice_of(names, sizeof names));
}

static void a_name_over_the_limit_is_too_big(void **state) {
    (void)state;
    char name[OG_MAX_SPACE_NAME_BYTES + 2] = {0};
    memset(name, 'n', OG_MAX_SPACE_NAME_BYTES + 1);
    assert_status(og_space_create(db, name, NULL, &(og_space *){NULL}), OG_TOO_BIG);
    put_text(space_named(name + 1), NULL, "a=1");
    store_open(SMALL);
    assert_text(space_named(name + 1), NULL, "a=1");
}

static void the_key_format_is_remembered(void **state) {
    (void)state;
    og_space *named = NULL;
    assert_int_equal(og_space_key_format(space), OG_KEYS_UNSET);
    assert_ok(og_space_create(db, "", FORMAT(OG_KEYS_HEX), &named));
    assert_ok(og_space_create(db, "ids", FORMAT(OG_KEYS_U64), &named));
    store_open(SMALL);
    assert_ok(og_space_create(db, "ids", FORMAT(OG_KEYS_UNSET), &named));
    assert_int_equal(og_space_key_format(named), OG_KEYS_U64);
    assert_int_equal(og_space_key_format(space), OG_KEYS_HEX);
}

static void a_dropped_space_serves_only_older_snapshots(void **state) {
    (void)state;
    og_space *dropped = space_named("one");
    put_text(dropped, NULL, "a=1");
    assert_ok(og_flush(db));
    put_text(dropped, NULL, "b=2");
    og_txn *reader = begin(OG_READ), *writer = begin(OG_WRITE);
    put_text(dropped, writer, "c=3");
    put_text(space, writer, "c=3");
    assert_ok(og_space_drop(dropped));

    assert_status(og_txn_commit(writer), OG_INVALID);
    assert_status(og_get(dropped, NULL, text("b"), &got), OG_INVALID);
    assert_status(og_put(dropped, NULL, text("a"), text("1")), OG_INVALID);
    assert_status(og_cursor_open(dropped, NULL, &(og_cursor *){NULL}), OG_INVALID);
    assert_status(og_space_drop(dropped), OG_INVALID);
    assert_text(space, NULL, "");
    assert_text(dropped, reader, "a=1 b=2");
    og_txn_abort(reader);
}

static void a_name_used_again_starts_empty(void **state) {
    (void)state;
    put_text(space_named("one"), NULL, "a=1");
    assert_ok(og_space_drop(space_named("one")));
    put_text(space_named("one"), NULL, "b=2");
    store_open(SMALL);
    assert_text(space_named("one"), NULL, "b=2");
    assert_ok(og_compact(db));
    assert_int_equal(stats_of(db).rows, 1);
}

static void the_main_space_cannot_be_dropped(void **state) {
    (void)state;
    assert_status(og_space_drop(space), OG_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(spaces_keep_their_rows_apart),
        store_test(open_finds_a_space_but_never_creates_it),
        store_test(names_are_listed_in_byte_order),
        store_test(a_name_over_the_limit_is_too_big),
        store_test(the_key_format_is_remembered),
        store_test(a_dropped_space_serves_only_older_snapshots),
        store_test(a_name_used_again_starts_empty),
        store_test(the_main_space_cannot_be_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
