#include "tests/tools/run.h"

static void a_range_is_half_open_in_either_direction(void **state) {
    (void)state;
    load_text("b\nd\nf\nh\n", "db");
    assert_prints(run("scan", "db", "--from", "d", "--to", "h"), "d\nf\n");
    assert_prints(run("scan", "db", "--from", "d", "--to", "h", "--reverse"), "f\nd\n");
    assert_prints(run("scan", "db", "--from", "c", "--to", "g"), "d\nf\n");
    assert_prints(run("scan", "db", "--from", "c", "--to", "g", "--reverse"), "f\nd\n");
    assert_prints(run("scan", "db", "--to", "z", "--reverse"), "h\nf\nd\nb\n");
    assert_prints(run("scan", "db", "--from", "e", "--reverse"), "h\nf\n");
}

static void an_empty_range_is_no_error(void **state) {
    (void)state;
    load_text("\tempty key\nb\nd\n", "db");
    assert_prints(run("scan", "db", "--from", "z"), "");
    assert_prints(run("scan", "db", "--to", ""), "");
    assert_prints(run("scan", "db", "--to", "", "--reverse"), "");
    assert_prints(run("scan", "db", "--from", "d", "--to", "b"), "");
    assert_prints(run("scan", "db", "--from", "d", "--to", "b", "--reverse"), "");
}

static void a_prefix_narrows_the_range(void **state) {
    (void)state;
    load_text("a\nab\nab\\xff\nabc\nac\n\\xff\n\\xff\\xff\n", "db");
    assert_prints(run("scan", "db", "--prefix", "ab"), "ab\nabc\nab\\xff\n");
    assert_prints(run("scan", "db", "--prefix", "ab", "--reverse"), "ab\\xff\nabc\nab\n");
    assert_prints(run("scan", "db", "--prefix", "ab", "--from", "abb", "--to", "abd"), "abc\n");
    assert_prints(run("scan", "db", "--prefix", "ac", "--from", "a", "--to", "z"), "ac\n");
    assert_prints(run("scan", "db", "--prefix", "\\xff", "--reverse"), "\\xff\\xff\n\\xff\n");
    assert_prints(run("scan", "db", "--prefix", "", "--to", "ab"), "a\n");
}

static void the_limit_counts_from_where_the_scan_starts(void **state) {
    (void)state;
    load_text("a\nb\nc\n", "db");
    assert_prints(run("scan", "db", "--limit", "2"), "a\nb\n");
    assert_prints(run("scan", "db", "--limit=2", "--reverse"), "c\nb\n");
    assert_prints(run("scan", "db", "--limit", "0"), "");
}

static void numbers_scan_in_numeric_order_and_have_no_prefix(void **state) {
    (void)state;
    load_text("1000\n9\n256\n010\n", "db", "--keys", "u64");
    assert_prints(run("scan", "db", "--from", "9", "--to", "1000"), "9\n10\n256\n");
    assert_fails(run("scan", "db", "--prefix", "1"), 2, "--from and --to");
}

static void raw_applies_to_the_bounds_and_to_the_rows(void **state) {
    (void)state;
    load_text("C:\\a\t1\t2\nD:\\b\n", "db", "--raw");
    assert_prints(run("scan", "db", "--raw", "--prefix", "C:\\"), "C:\\a\t1\t2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_range_is_half_open_in_either_direction),
        scratch_test(an_empty_range_is_no_error),
        scratch_test(a_prefix_narrows_the_range),
        scratch_test(the_limit_counts_from_where_the_scan_starts),
        scratch_test(numbers_scan_in_numeric_order_and_have_no_prefix),
        scratch_test(raw_applies_to_the_bounds_and_to_the_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
