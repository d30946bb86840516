/* Named spaces, and the spelling of keys that each space remembers. */
#include "tests/tools/run.h"

#include <ogive/ogive.h>

static void put_through_the_library(og_slice key) {
    og_db *db;
    assert_ok(og_open("db", NULL, &db));
    assert_ok(og_put(og_main_space(db), NULL, key, BYTES("v")));
    assert_ok(og_close(db));
}

static void spaces_have_their_own_rows_and_spelling(void **state) {
    (void)state;
    assert_prints(run("put", "db", "10", "main"), "");
    assert_prints(run("put", "db", "10", "number", "--space", "n", "--keys", "u64"), "");
    load_text("0x10FF\tbytes\n", "db", "--space", "h", "--keys", "hex");
    assert_prints(run("put", "db", "9", "nine", "--space", "n"), "");
    assert_prints(run("scan", "db"), "10\tmain\n");
    assert_prints(run("scan", "db", "--space", "n"), "9\tnine\n10\tnumber\n");
    assert_prints(run("scan", "db", "--space", "h", "--prefix", "10"), "10ff\tbytes\n");
    assert_prints(run("delete", "db", "10", "--space", "n"), "");
    assert_prints(run("get", "db", "10"), "main\n");
    assert_prints(run("scan", "db", "--space", "n"), "9\tnine\n");
}

static void u64_keys_are_eight_big_endian_bytes(void **state) {
    (void)state;
    assert_prints(run("put", "db", "258", "v", "--keys", "u64"), "");
    assert_prints(run("scan", "db", "--keys", "hex"), "0000000000000102\tv\n");
}

static void a_key_must_fit_the_spelling(void **state) {
    (void)state;
    static const char *const not_u64[] = {"",
                                          "-1",
                                          "+1",
                                          " 1",
                                          "1 ",
                                          "1.0",
                                          "1e3",
                                          "0x1",
                                          "18446744073709551616",
                                          "99999999999999999999"};
    load_text("", "db", "--keys", "u64");
    for (size_t i = 0; i < sizeof not_u64 / sizeof *not_u64; i++)
        assert_fails(run("get", "db", "--", not_u64[i]), 2, "not a u64");
    assert_fails(run("get", "db", "abc", "--keys", "hex"), 2, "not hex");
    assert_fails(run("get", "db", "0g", "--keys", "hex"), 2, "not hex");
}

static void a_write_in_another_spelling_is_refused(void **state) {
    (void)state;
    assert_prints(run("put", "db", "31", "v"), "");
    file_write_text("in", "32\n");
    assert_fails(run("load", "db", "in", "--keys", "u64"), 2, "as text, not u64");
    assert_fails(run("put", "db", "32", "v", "--keys", "hex"), 2, "as text, not hex");
    assert_fails(run("delete", "db", "3331", "--keys", "hex"), 2, "as text, not hex");
    assert_prints(run("put", "db", "33", "w", "--keys", "text"), "");
    assert_prints(run("scan", "db"), "31\tv\n33\tw\n");
}

static void a_refused_write_records_neither_space_nor_spelling(void **state) {
    (void)state;
    assert_prints(run("put", "db", "k", "v", "--space", "other"), "");
    file_write_text("in", "1\nx\n");
    assert_fails(run("load", "db", "in", "--keys", "u64"), 2, "line 2");
    assert_fails(run("load", "db", "in", "--keys", "u64", "--space", "new"), 2, "line 2");
    assert_fails(run("put", "db", "x", "v", "--keys", "u64"), 2, "not a u64");
    assert_fails(run("put", "db", "x", "v", "--keys", "u64", "--space", "new"), 2, "not a u64");
    assert_fails(run("delete", "db", "k", "--space", "new"), 2, "no space \"new\"");
    assert_fails(run("scan", "db", "--space", "new"), 2, "no space \"new\"");
    assert_prints(run("put", "db", "x", "v", "--keys", "text"), "");
}

static void a_programs_keys_read_as_text_until_a_write_says_otherwise(void **state) {
    (void)state;
    put_through_the_library(BYTES("\0\0\0\0\0\0\0A"));
    assert_prints(run("scan", "db"), "\\x00\\x00\\x00\\x00\\x00\\x00\\x00A\tv\n");
    assert_prints(run("scan", "db", "--keys", "u64"), "65\tv\n");
    assert_prints(run("put", "db", "\\x00\\x00\\x00\\x00\\x00\\x00\\x00B", "w"), "");
    assert_prints(run("put", "db", "67", "x", "--keys", "u64"), "");
    assert_prints(run("scan", "db"), "65\tv\n66\tw\n67\tx\n");
}

static void keys_that_are_not_numbers_are_never_shown_as_numbers(void **state) {
    (void)state;
    put_through_the_library(BYTES("word"));
    assert_fails(run("scan", "db", "--keys", "u64"), 2, "\"word\" is not the 8 bytes of a u64");
    assert_fails(run("put", "db", "1", "v", "--keys", "u64"), 2, "\"word\"");
    assert_prints(run("scan", "db"), "word\tv\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(spaces_have_their_own_rows_and_spelling),
        scratch_test(u64_keys_are_eight_big_endian_bytes),
        scratch_test(a_key_must_fit_the_spelling),
        scratch_test(a_write_in_another_spelling_is_refused),
        scratch_test(a_refused_write_records_neither_space_nor_spelling),
        scratch_test(a_programs_keys_read_as_text_until_a_write_says_otherwise),
        scratch_test(keys_that_are_not_numbers_are_never_shown_as_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
