/* Deleting ranges, dropping spaces, and getting the disk space back. */
#include "tests/tools/run.h"

static void a_range_delete_takes_the_rows_that_scan_shows(void **state) {
    (void)state;
    load_text("a\nb\nba\nbb\nc\nd\ne\n\\xff\n", "db");
    assert_prints(run("delete", "db", "--from", "d", "--to", "a"), "");
    assert_prints(run("delete", "db", "--from", "c", "--to", "d"), "");
    assert_prints(run("delete", "db", "--prefix", "b", "--from", "bb"), "");
    assert_prints(run("scan", "db"), "a\nb\nba\nd\ne\n\\xff\n");
    assert_prints(run("delete", "db", "--prefix", "b"), "");
    assert_prints(run("delete", "db", "--prefix", "\\xff"), "");
    assert_prints(run("scan", "db"), "a\nd\ne\n");
    assert_prints(run("delete", "db", "--to", "d"), "");
    assert_prints(run("delete", "db", "--from", "e"), "");
    assert_prints(run("scan", "db"), "d\n");
    assert_prints(run("delete", "db", "--from", ""), "");
    assert_prints(run("scan", "db"), "");
}

static void a_range_is_in_the_spelling_of_its_space(void **state) {
    (void)state;
    load_text("10\n", "db");
    load_text("8\n9\n10\n100\n", "db", "--space", "n", "--keys", "u64");
    assert_prints(run("delete", "db", "--space", "n", "--from", "9", "--to", "100"), "");
    assert_fails(run("delete", "db", "--space", "n", "--prefix", "1"), 2, "no prefix");
    assert_prints(run("scan", "db", "--space", "n"), "8\n100\n");
    assert_prints(run("scan", "db"), "10\n");
}

static void a_delete_that_may_be_a_slip_is_refused(void **state) {
    (void)state;
    load_text("a\n", "db");
    assert_fails(run("delete", "db"), 2, "either keys, or a range");
    assert_fails(run("delete", "db", "a", "--from", "a"), 2, "either keys, or a range");
    assert_fails(run("delete", "db", "--prefix", ""), 2, "every row");
    assert_prints(run("scan", "db"), "a\n");
}

static void a_dropped_space_is_gone_and_its_name_is_free(void **state) {
    (void)state;
    load_text("a\n", "db");
    load_text("1\n", "db", "--space", "s", "--keys", "u64");
    assert_prints(run("drop-space", "db", "s"), "");
    assert_fails(run("drop-space", "db", "s"), 2, "no space \"s\"");
    assert_fails(run("drop-space", "db", ""), 2, "main space");
    assert_prints(run("dump", "db"), "a\n");
    load_text("word\n", "db", "--space", "s");
    assert_prints(run("scan", "db", "--space", "s"), "word\n");
}

static void compact_leaves_one_run_without_the_deleted_rows(void **state) {
    (void)state;
    file_write_rows("in", 20000);
    assert_int_equal(run("load", "db", "in").status, 0);
    assert_prints(run("put", "db", "key0000000", "new"), "");
    assert_prints(run("delete", "db", "--from", "key0000002"), "");
    assert_prints(run("compact", "db"), "");
    assert_prints(run("scan", "db"), "key0000000\tnew\nkey0000001\tvalue1\n");
    const outcome facts = run("stat", "db", "--json");
    assert_contains(facts.out, "\"runs\": 1,");
    assert_contains(facts.out, "\"data_pages\": 1,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_range_delete_takes_the_rows_that_scan_shows),
        scratch_test(a_range_is_in_the_spelling_of_its_space),
        scratch_test(a_delete_that_may_be_a_slip_is_refused),
        scratch_test(a_dropped_space_is_gone_and_its_name_is_free),
        scratch_test(compact_leaves_one_run_without_the_deleted_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
