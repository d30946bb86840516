/* A torn tail is cut off. Any other harm to a log is OG_CORRUPT, with the file's name. */
#include "tests/engine/behaviour/outside.h"

#include <unistd.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(a_short_last_record_is_cut_after_a_crash),
        bare_test(a_garbled_last_record_is_cut_after_a_crash),
        bare_test(a_hole_in_unsynced_commits_drops_all_after_it),
        bare_test(a_flip_below_a_synced_mark_is_damage),
        bare_test(any_flip_in_a_cleanly_closed_log_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
