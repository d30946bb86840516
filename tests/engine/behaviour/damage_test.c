/* A torn tail is cut off. Any other harm to a file is OG_CORRUPT, with the file's name. */
#include "pager/page.h"
#include "tests/engine/behaviour/outside.h"

#include <stdio.h>
#include <unistd.h>

#define ROWS 5000

static void commit_three_durably(void) {
    store_open(NULL);
    put_text(space, NULL, "a=1 b=2 c=3");
}

static void commit_three_unsynced(void) {
    store_open(SMALL);
    put_text(space, NULL, "a=1 b=2 c=3");
}

static void assert_open_blames(const char *path) {
    assert_status(og_open(STORE, READER, &db), OG_CORRUPT);
    assert_error_has(path);
    assert_status(og_open(STORE, SMALL, &db), OG_CORRUPT);
    assert_error_has(path);
    assert_null(db);
}

static void assert_recovers_the_first_two(void) {
    store_open(READER);
    assert_text(space, NULL, "a=1 b=2");
    store_open(SMALL);
    put_text(space, NULL, "d=4");
    store_open(SMALL);
    assert_text(space, NULL, "a=1 b=2 d=4");
}

static void a_short_last_record_is_cut_after_a_crash(void **state) {
    (void)state;
    child_run(commit_three_durably);
    const store_file log = largest_file("*.wal");
    require(truncate(log.path, (off_t)log.size - 1) == 0);
    assert_recovers_the_first_two();
}

static void a_garbled_last_record_is_cut_after_a_crash(void **state) {
    (void)state;
    child_run(commit_three_durably);
    const store_file log = largest_file("*.wal");
    flip_bit(log.path, log.size - 1);
    assert_recovers_the_first_two();
}

static void a_hole_in_unsynced_commits_drops_all_after_it(void **state) {
    (void)state;
    child_run(commit_three_unsynced);
    const store_file log = largest_file("*.wal");
    flip_bit(log.path, log.size * 5 / 8);
    store_open(SMALL);
    assert_text(space, NULL, "a=1");
}

static void assert_each_flip_is_blamed(const char *path, size_t end) {
    for (size_t offset = 0; offset < end; offset++) {
        flip_bit(path, offset);
        assert_open_blames(path);
        flip_bit(path, offset);
    }
    store_open(SMALL);
    assert_text(space, NULL, "a=1 b=2 c=3");
}

static void a_flip_below_a_synced_mark_is_damage(void **state) {
    (void)state;
    child_run(commit_three_durably);
    const store_file log = largest_file("*.wal");
    assert_each_flip_is_blamed(log.path, log.size * 2 / 3);
}

static void any_flip_in_a_cleanly_closed_log_is_damage(void **state) {
    (void)state;
    commit_three_unsynced();
    store_close();
    const store_file log = largest_file("*.wal");
    assert_each_flip_is_blamed(log.path, log.size);
}

static void a_cleanly_closed_log_cut_short_is_damage(void **state) {
    (void)state;
    commit_three_unsynced();
    store_close();
    const store_file log = largest_file("*.wal");
    require(truncate(log.path, (off_t)log.size - 1) == 0);
    assert_open_blames(log.path);
}

static void a_lost_manifest_or_log_is_damage(void **state) {
    (void)state;
    commit_three_unsynced();
    store_close();
    const store_file files[] = {largest_file("*.manifest"), largest_file("*.wal")};
    for (size_t i = 0; i < 2; i++) {
        require(rename(files[i].path, "aside") == 0);
        assert_open_blames(files[i].path);
        require(rename("aside", files[i].path) == 0);
    }
    store_open(SMALL);
    assert_text(space, NULL, "a=1 b=2 c=3");
}

static void a_flip_in_the_manifest_is_damage(void **state) {
    (void)state;
    commit_three_unsynced();
    store_close();
    const store_file manifest = largest_file("*.manifest");
    flip_bit(manifest.path, manifest.size / 2);
    assert_open_blames(manifest.path);
}

static store_file close_with_one_run(void) {
    load_numbered(ROWS, 0);
    store_close();
    return largest_file("*.run");
}

static void a_flip_in_a_run_fails_only_the_reads_of_its_page(void **state) {
    (void)state;
    store_file run = close_with_one_run();
    flip_bit(run.path, run.size / 2);
    store_open(SMALL);
    size_t failures = 0;
    for (uint64_t number = 0; number < ROWS; number++) {
        const og_status status = og_get(space, NULL, KEY(number), &got);
        if (status == OG_OK) {
            assert_same(og_slice_of(got.data, got.size), VALUE(number, 0));
            continue;
        }
        assert_status(status, OG_CORRUPT);
        assert_error_has(run.path);
        failures++;
    }
    assert_in_range(failures, 1, OG_PAGE_BYTES / VALUE_BYTES);

    og_cursor *cursor = cursor_on(space, NULL);
    og_status status = OG_OK;
    for (uint64_t number = 0; (status = og_cursor_next(cursor)) == OG_OK; number++)
        assert_numbered_row(cursor, number, 0);
    og_cursor_close(cursor);
    assert_status(status, OG_CORRUPT);
}

typedef struct blame {
    const char *path;
    size_t count;
} blame;

static void count_blame(void *context, const char *message) {
    blame *expected = context;
    expected->count += strstr(message, expected->path) != NULL;
}

static void check_finds_a_flip_in_any_page_of_a_run(void **state) {
    (void)state;
    const store_file run = close_with_one_run();
    store_open(READER);
    for (size_t offset = 77; offset < run.size; offset += OG_PAGE_BYTES) {
        blame expected = {run.path, 0};
        flip_bit(run.path, offset);
        assert_status(og_check(db, &(og_check_observer){&expected, NULL, count_blame}), OG_CORRUPT);
        assert_int_equal(expected.count, 1);
        flip_bit(run.path, offset);
    }
    assert_ok(og_check(db, NULL));
}

static void a_lost_run_is_damage(void **state) {
    (void)state;
    const store_file run = close_with_one_run();
    require(unlink(run.path) == 0);
    og_status status = og_open(STORE, READER, &db);
    if (status == OG_OK)
        status = og_get(og_main_space(db), NULL, KEY(ROWS / 2), &got);
    assert_status(status, OG_CORRUPT);
    assert_error_has(run.path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(a_short_last_record_is_cut_after_a_crash),
        bare_test(a_garbled_last_record_is_cut_after_a_crash),
        bare_test(a_hole_in_unsynced_commits_drops_all_after_it),
        bare_test(a_flip_below_a_synced_mark_is_damage),
        bare_test(any_flip_in_a_cleanly_closed_log_is_damage),
        bare_test(a_cleanly_closed_log_cut_short_is_damage),
        bare_test(a_lost_manifest_or_log_is_damage),
        bare_test(a_flip_in_the_manifest_is_damage),
        store_test(a_flip_in_a_run_fails_only_the_reads_of_its_page),
        store_test(check_finds_a_flip_in_any_page_of_a_run),
        store_test(a_lost_run_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
