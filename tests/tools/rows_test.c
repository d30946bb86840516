/* get, floor, put and delete. */
#include "tests/support/random.h"
#include "tests/tools/run.h"

#include <stdio.h>
#include <unistd.h>

static void put_sets_and_replaces_a_value(void **state) {
    (void)state;
    assert_prints(run("put", "db", "k", "one"), "");
    assert_prints(run("get", "db", "k"), "one\n");
    assert_prints(run("put", "db", "k", "two"), "");
    assert_prints(run("put", "db", "", ""), "");
    assert_prints(run("get", "db", "k", "", "k"), "two\n\ntwo\n");
}

static void an_absent_key_gives_a_blank_line_and_status_1(void **state) {
    (void)state;
    load_text("a\t1\nc\t3\n", "db");
    const outcome got = run("get", "db", "c", "b", "a");
    assert_string_equal(got.out, "3\n\n1\n");
    assert_int_equal(got.status, 1);
    assert_contains(got.err, "\"b\"");
    assert_fails(run("get", "db", "b", "--raw"), 1, "absent");
}

static void get_keeps_the_order_of_many_keys(void **state) {
    (void)state;
    enum {
        KEYS = 700
    };
    file_write_rows("in", 600);
    assert_int_equal(run("load", "db", "in").status, 0);
    static char keys[KEYS][16], expected[KEYS * 16];
    const char *args[KEYS + 4] = {"ogive", "get", "db"};
    char *end = expected;
    for (int i = 0; i < KEYS; i++) {
        const int row = i * 13 % KEYS;
        (void)snprintf(keys[i], sizeof keys[i], "key%07d", row);
        args[3 + i] = keys[i];
        end += row < 600 ? sprintf(end, "value%d\n", row) : sprintf(end, "\n");
    }
    const outcome got = run_finish(run_start((launch){0}, args));
    assert_string_equal(got.out, expected);
    assert_int_equal(got.status, 1);
    assert_contains(got.err, "99 more");
}

static void arguments_take_escapes_unless_raw(void **state) {
    (void)state;
    assert_prints(run("put", "db", "a\\x00b", "1\\t2\\n"), "");
    assert_prints(run("get", "db", "\\x61\\x00b"), "1\\t2\\n\n");
    assert_fails(run("put", "db", "C:\\dir", "v"), 2, "--raw");
    assert_fails(run("put", "db", "k", "C:\\dir"), 2, "--raw");
    assert_fails(run("get", "db", "a\\x00b", "C:\\dir"), 2, "--raw");
    assert_prints(run("put", "db", "C:\\dir", "\\n", "--raw"), "");
    assert_prints(run("get", "db", "C:\\dir", "--raw"), "\\n");
    assert_prints(run("scan", "db"), "C:\\\\dir\t\\\\n\na\\x00b\t1\\t2\\n\n");
}

static void a_value_file_comes_back_byte_for_byte(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    static uint8_t value[3000000];
    test_random_fill(&random, value, sizeof value);
    file_write("value", og_slice_of(value, sizeof value));
    assert_prints(run_with(fed(BYTES("\\q\r\n")), "put", "db", "small", "--value-file", "-"), "");
    assert_prints(run("put", "db", "large", "--value-file", "value", "--memory", "2M"), "");
    assert_prints(run("get", "db", "small", "--raw"), "\\q\r\n");
    const outcome got = run("get", "db", "large", "--raw", "--memory", "2M");
    assert_int_equal(got.out_bytes, sizeof value);
    assert_memory_equal(got.out, value, sizeof value);
}

static void a_refused_put_creates_no_store(void **state) {
    (void)state;
    char *key = repeated('k', OG_MAX_KEY_BYTES + 1);
    assert_fails(run("put", "db", key, "v"), 2, "2048");
    free(key);
    file_write_text("sparse", "");
    assert_int_equal(truncate("sparse", OG_MAX_VALUE_BYTES + 1), 0);
    assert_fails(run("put", "db", "k", "--value-file", "sparse"), 2, "1 GiB");
    assert_fails(run("put", "db", "k", "--value-file", "missing"), 2, "missing");
    assert_fails(run("put", "db", "k", "v", "--value-file", "sparse"), 2, "either");
    assert_fails(run("put", "db", "k"), 2, "either");
    assert_false(file_exists("db"));
}

static void delete_takes_all_its_keys_or_none(void **state) {
    (void)state;
    load_text("a\nb\nc\n", "db");
    assert_fails(run("delete", "db", "a", "\\q"), 2, "escape");
    assert_prints(run("scan", "db"), "a\nb\nc\n");
    assert_prints(run("delete", "db", "a", "absent", "c"), "");
    assert_prints(run("scan", "db"), "b\n");
}

static void floor_finds_the_range_that_holds_a_key(void **state) {
    (void)state;
    load_text("100\tAU\n9\tCN\n20\tJP\n", "db", "--keys", "u64");
    assert_prints(run("floor", "db", "20"), "20\tJP\n");
    assert_prints(run("floor", "db", "99"), "20\tJP\n");
    assert_prints(run("floor", "db", "18446744073709551615"), "100\tAU\n");
    assert_fails(run("floor", "db", "8"), 1, "no key");
}

static void words_that_start_with_a_dash_work_after_two_dashes(void **state) {
    (void)state;
    assert_prints(run("put", "db", "--", "--help", "-40"), "");
    assert_prints(run("put", "db", "-", "dash"), "");
    assert_prints(run("get", "db", "-", "--", "--help"), "dash\n-40\n");
    assert_fails(run("put", "db", "k", "-40"), 2, "unknown option -40; put -- before");
    assert_fails(run("get", "db", "-hello"), 2, "unknown option -hello");
    assert_prints(run("scan", "db", "--from", "--h"), "--help\t-40\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(put_sets_and_replaces_a_value),
        scratch_test(an_absent_key_gives_a_blank_line_and_status_1),
        scratch_test(get_keeps_the_order_of_many_keys),
        scratch_test(arguments_take_escapes_unless_raw),
        scratch_test(a_value_file_comes_back_byte_for_byte),
        scratch_test(a_refused_put_creates_no_store),
        scratch_test(delete_takes_all_its_keys_or_none),
        scratch_test(floor_finds_the_range_that_holds_a_key),
        scratch_test(words_that_start_with_a_dash_work_after_two_dashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
