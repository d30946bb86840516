/* Opening and closing, and handles that share a store. */
#include "tests/engine/behaviour/outside.h"

#include <sys/stat.h>
#include <unistd.h>

#define ROWS 20000

static void only_a_writer_that_may_create_creates(void **state) {
    (void)state;
    assert_status(og_open(STORE, READER, &db), OG_NOT_FOUND);
    assert_status(og_open(STORE, OPTIONS(.must_exist = true), &db), OG_NOT_FOUND);
    require(mkdir(STORE, 0700) == 0);
    assert_status(og_open(STORE, READER, &db), OG_NOT_FOUND);
    assert_int_equal(count_files("*"), 0);
    store_open(NULL);
    store_open(OPTIONS(.must_exist = true));
    assert_text(space, NULL, "");
}

static void a_foreign_folder_is_left_alone(void **state) {
    (void)state;
    require(mkdir(STORE, 0700) == 0 && mkdir(STORE "/photos", 0700) == 0);
    assert_status(og_open(STORE, NULL, &db), OG_INVALID);
    assert_status(og_open(STORE, READER, &db), OG_INVALID);
    assert_status(og_destroy(STORE), OG_INVALID);
    assert_int_equal(count_files("*"), 1);
}

static void destroy_deletes_a_closed_store_and_nothing_else(void **state) {
    (void)state;
    load_numbered(100, 0);
    assert_status(og_destroy(STORE), OG_BUSY);
    store_close();
    assert_ok(og_destroy(STORE));
    require(access(STORE, F_OK) != 0);
    store_open(SMALL);
    store_close();
    require(mkdir(STORE "/photos", 0700) == 0);
    assert_ok(og_destroy(STORE));
    assert_int_equal(count_files("*"), 1);
}

static void close_is_busy_while_anything_is_open(void **state) {
    (void)state;
    og_cursor *cursor = cursor_on(space, NULL);
    assert_status(og_close(db), OG_BUSY);
    og_cursor_close(cursor);
    og_txn *txn = begin(OG_WRITE);
    assert_status(og_close(db), OG_BUSY);
    put_text(space, txn, "a=1");
    assert_ok(og_txn_commit(txn));
    og_bulk *bulk = begin_bulk();
    assert_status(og_close(db), OG_BUSY);
    og_bulk_abort(bulk);
    store_open(SMALL);
    assert_text(space, NULL, "a=1");
}

static void fail_to_write_but_read(void) {
    og_db *other = db;
    assert_status(og_open(STORE, SMALL, &other), OG_BUSY);
    assert_null(other);
    assert_ok(og_open(STORE, READER, &other));
    assert_text(og_main_space(other), NULL, "a=1");
    assert_ok(og_close(other));
}

static void a_second_writer_is_busy_in_this_process_or_another(void **state) {
    (void)state;
    put_text(space, NULL, "a=1");
    fail_to_write_but_read();
    child_run(fail_to_write_but_read);
}

static og_txn *inherited_txn;
static og_cursor *inherited_cursor;

static void use_inherited_handles(void) {
    og_txn *txn = NULL;
    og_bulk *bulk = NULL;
    assert_status(og_get(space, NULL, text("a"), &got), OG_INVALID);
    assert_status(og_put(space, NULL, text("x"), text("9")), OG_INVALID);
    assert_status(og_txn_begin(db, OG_READ, &txn), OG_INVALID);
    assert_status(og_bulk_begin(db, &bulk), OG_INVALID);
    assert_status(og_flush(db), OG_INVALID);
    assert_status(og_cursor_next(inherited_cursor), OG_INVALID);
    assert_status(og_txn_commit(inherited_txn), OG_INVALID);
    og_cursor_close(inherited_cursor);
    assert_ok(og_close(db));
}

static void handles_inherited_through_fork_are_invalid_and_harmless(void **state) {
    (void)state;
    put_text(space, NULL, "a=1");
    assert_ok(og_flush(db));
    inherited_txn = begin(OG_WRITE);
    put_text(space, inherited_txn, "b=2");
    inherited_cursor = cursor_on(space, NULL);
    assert_ok(og_cursor_first(inherited_cursor));
    child_run(use_inherited_handles);
    fail_to_write_but_read();
    og_cursor_close(inherited_cursor);
    assert_ok(og_txn_commit(inherited_txn));
    store_open(SMALL);
    assert_text(space, NULL, "a=1 b=2");
}

static void a_read_only_handle_writes_nothing(void **state) {
    (void)state;
    put_text(space, NULL, "a=1");
    store_open(READER);
    og_txn *txn = NULL;
    og_bulk *bulk = NULL;
    og_space *named = NULL;
    assert_status(og_put(space, NULL, text("b"), text("2")), OG_INVALID);
    assert_status(og_delete(space, NULL, text("a")), OG_INVALID);
    assert_status(og_delete_range(space, NULL, text(""), OG_END), OG_INVALID);
    assert_status(og_txn_begin(db, OG_WRITE, &txn), OG_INVALID);
    assert_status(og_bulk_begin(db, &bulk), OG_INVALID);
    assert_status(og_space_create(db, "new", NULL, &named), OG_INVALID);
    assert_status(og_compact(db), OG_INVALID);
    assert_text(space, NULL, "a=1");
    assert_int_equal(stats_of(db).written_bytes, 0);
}

static void a_reader_sees_one_version_until_it_refreshes(void **state) {
    (void)state;
    og_db *reader = NULL;
    og_txn *old = NULL;
    put_text(space, NULL, "a=1");
    assert_ok(og_open(STORE, READER, &reader));
    assert_ok(og_txn_begin(reader, OG_READ, &old));
    og_space *seen = og_main_space(reader), *named = NULL;
    put_text(space, NULL, "b=2");
    assert_text(seen, NULL, "a=1");
    assert_ok(og_refresh(reader));
    assert_text(seen, NULL, "a=1 b=2");

    put_text(space_named("new"), NULL, "n=1");
    assert_ok(og_flush(db));
    put_text(space, NULL, "a=3");
    assert_status(og_space_open(reader, "new", &named), OG_NOT_FOUND);
    assert_ok(og_refresh(reader));
    assert_text(seen, NULL, "a=3 b=2");
    assert_ok(og_space_open(reader, "new", &named));
    assert_text(named, NULL, "n=1");
    assert_text(seen, old, "a=1");
    og_txn_abort(old);
    assert_ok(og_close(reader));
}

static void a_readers_slow_scan_outlasts_merges_and_writers(void **state) {
    (void)state;
    put_numbered(ROWS, 0);
    og_db *reader = NULL;
    assert_ok(og_open(STORE, READER, &reader));
    og_cursor *cursor = cursor_on(og_main_space(reader), NULL);
    uint64_t edition = 0;
    for (uint64_t number = 0; number < ROWS; number++) {
        if (number % (ROWS / 3 + 1) == 0) {
            put_numbered(ROWS, ++edition);
            assert_ok(og_compact(db));
            store_open(SMALL);
            assert_ok(og_refresh(reader));
        }
        assert_ok(og_cursor_next(cursor));
        assert_numbered_row(cursor, number, 0);
    }
    og_cursor_close(cursor);
    assert_int_equal(count_numbered(og_main_space(reader), NULL, edition), ROWS);
    assert_ok(og_close(reader));
    store_open(SMALL);
    assert_int_equal(count_files("*.run"), stats_of(db).files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(only_a_writer_that_may_create_creates),
        bare_test(a_foreign_folder_is_left_alone),
        store_test(destroy_deletes_a_closed_store_and_nothing_else),
        store_test(close_is_busy_while_anything_is_open),
        store_test(a_second_writer_is_busy_in_this_process_or_another),
        store_test(handles_inherited_through_fork_are_invalid_and_harmless),
        store_test(a_read_only_handle_writes_nothing),
        store_test(a_reader_sees_one_version_until_it_refreshes),
        store_test(a_readers_slow_scan_outlasts_merges_and_writers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
