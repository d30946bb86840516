/* What the store does by itself, with no call to flush or compact. */
#include "pager/machine.h"
#include "tests/engine/behaviour/outside.h"

#include <sys/resource.h>
#include <unistd.h>

#define ROWS 200000
#define HOLE_START (ROWS / 4)
#define HOLE_END (ROWS / 4 * 3)

/* Far longer than any machine needs: the tests wait for an outcome, and do not time it. */
#define PATIENCE_POLLS 12000
#define POLL_US 10000

static void await_closed_hole(uint64_t bytes_before) {
    for (int poll = 0; stats_of(db).disk_bytes > bytes_before * 6 / 10; poll++) {
        require(poll < PATIENCE_POLLS);
        usleep(POLL_US);
    }
    og_cursor *cursor = cursor_on(space, NULL);
    assert_ok(og_cursor_seek(cursor, KEY(HOLE_START)));
    assert_numbered_row(cursor, HOLE_END, 1);
    og_cursor_close(cursor);
}

static void a_deleted_range_gives_its_disk_back(void **state) {
    (void)state;
    store_open(LARGE);
    load_numbered(ROWS, 1);
    const uint64_t bytes = stats_of(db).disk_bytes;
    assert_ok(og_delete_range(space, NULL, KEY(HOLE_START), KEY(HOLE_END)));
    await_closed_hole(bytes);
}

static void rows_deleted_one_by_one_give_their_disk_back(void **state) {
    (void)state;
    store_open(LARGE);
    load_numbered(ROWS, 1);
    const uint64_t bytes = stats_of(db).disk_bytes;
    for (uint64_t i = HOLE_START; i < HOLE_END; i++)
        assert_ok(og_delete(space, NULL, KEY(i)));
    await_closed_hole(bytes);
}

static void seeks_that_keep_crossing_runs_get_them_merged(void **state) {
    (void)state;
    store_open(LARGE);
    load_numbered(ROWS, 1);
    put_numbered(ROWS / 100, 1);
    assert_ok(og_put(space, NULL, KEY(ROWS - 1), VALUE(ROWS - 1, 1)));
    assert_ok(og_flush(db));
    assert_int_equal(stats_of(db).runs, 2);
    og_cursor *cursor = cursor_on(space, NULL);
    for (int poll = 0; stats_of(db).runs > 1; poll++) {
        require(poll < PATIENCE_POLLS);
        for (uint64_t i = 0; i < ROWS; i += 10)
            assert_ok(og_cursor_seek(cursor, KEY(i)));
    }
    og_cursor_close(cursor);
    assert_int_equal(count_numbered(space, NULL, 1), ROWS);
}

static void overwrite_everything(void) {
    db = NULL; /* the parent's */
    store_open(SMALL);
    put_numbered(ROWS, 2);
    assert_ok(og_compact(db));
    store_close();
}

static void a_scan_with_few_descriptors_outlasts_merges_in_another_process(void **state) {
    (void)state;
    load_numbered(ROWS, 1);
    store_close();
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, usual.rlim_max}), 0);
    store_open(READER);
    assert_true(stats_of(db).files > 32 / 2);
    og_cursor *cursor = cursor_on(space, NULL);
    for (uint64_t i = 0; i < ROWS; i++) {
        if (i == 100)
            child_run(overwrite_everything);
        assert_ok(og_cursor_next(cursor));
        assert_numbered_row(cursor, i, 1);
    }
    og_cursor_close(cursor);
    assert_ok(og_refresh(db));
    assert_int_equal(count_numbered(space, NULL, 2), ROWS);

    store_open(SMALL); /* the next writer deletes what the reader had pinned */
    assert_int_equal(count_files("*.run"), stats_of(db).files);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
}

static void a_store_that_is_being_overwritten_keeps_its_logs_short(void **state) {
    (void)state;
    uint64_t flushes[3];
    store_open(LARGE);
    for (uint64_t edition = 0; edition < 3; edition++) {
        const uint64_t before = stats_of(db).flushes;
        put_numbered(250000, edition);
        assert_ok(og_flush(db));
        flushes[edition] = stats_of(db).flushes - before;
    }
    assert_int_equal(flushes[0], 1);
    assert_in_range(flushes[2], 5, 7);
    assert_int_equal(count_numbered(space, NULL, 2), 250000);
}

static void an_awaited_flush_gives_each_thread_a_file(void **state) {
    (void)state;
    store_open(LARGE);
    put_numbered(ROWS, 1);
    assert_ok(og_flush(db));
    assert_int_equal(stats_of(db).runs, 1);
    assert_int_equal(count_files("*.run"), og_min(og_machine_processor_count(), 2));
    assert_int_equal(count_numbered(space, NULL, 1), ROWS);

    put_numbered(ROWS, 2);
    assert_ok(og_delete_range(space, NULL, KEY(ROWS / 4), OG_END));
    assert_ok(og_flush(db));
    assert_int_equal(count_numbered(space, NULL, 2), ROWS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(a_store_that_is_being_overwritten_keeps_its_logs_short),
        bare_test(an_awaited_flush_gives_each_thread_a_file),
        bare_test(a_deleted_range_gives_its_disk_back),
        bare_test(rows_deleted_one_by_one_give_their_disk_back),
        bare_test(seeks_that_keep_crossing_runs_get_them_merged),
        store_test(a_scan_with_few_descriptors_outlasts_merges_in_another_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
