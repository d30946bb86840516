#include "tests/tools/run.h"
#include "tests/tools/same_rows.h"
#include "tools/input.h"

#include <ogive/ogive.h>
#include <stdio.h>

static void assert_round_trip(const char *keys) {
    const outcome dumped = run("dump", "db", "--keys", keys);
    assert_int_equal(dumped.status, 0);
    const launch piped = fed(og_slice_of(dumped.out, dumped.out_bytes));
    assert_int_equal(run_with(piped, "load", "copy", "-", "--keys", keys).status, 0);
    assert_same_rows("db", "copy");
    assert_int_equal(scratch_remove("copy"), 0);
}

static og_db *open_store(void) {
    og_options options = OG_OPTIONS_INIT;
    options.no_sync = true;
    og_db *db;
    assert_ok(og_open("db", &options, &db));
    return db;
}

/* Each is a store of its own, because the first line of a file is treated specially. */
static void rows_that_look_like_something_else_survive(void **state) {
    (void)state;
    const og_slice rows[][2] = {
        {BYTES(""), BYTES("")},
        {BYTES(""), BYTES("value")},
        {BYTES(" "), BYTES("")},
        {BYTES("\xEF\xBB\xBF"), BYTES("")},
        {BYTES("\xEF\xBB\xBFkey"), BYTES("ends in CR\r")},
        {BYTES("\r"), BYTES("")},
        {BYTES("\x1F\x8B\x08"), BYTES("\n")},
        {BYTES("k\0e\0y\0"), BYTES("\\")},
        {BYTES("VERSION=3"), BYTES("")},
        {BYTES("0x6B ==> 0x"), BYTES("")},
        {BYTES("0x6B : 0x"), BYTES("")},
        {BYTES("Keys in range: 0"), BYTES("")},
        {BYTES("k"), BYTES("a ==> b")},
        {BYTES("BZh91AY&SY"), BYTES("\0")},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        og_db *db = open_store();
        assert_ok(og_put(og_main_space(db), NULL, rows[i][0], rows[i][1]));
        assert_ok(og_close(db));
        assert_round_trip("text");
        assert_round_trip("hex");
        assert_int_equal(scratch_remove("db"), 0);
    }
}

static void random_rows_of_all_sizes_survive(void **state) {
    (void)state;
    put_random_rows("db", "", 0, OG_MAX_KEY_BYTES);
    assert_round_trip("text");
    assert_round_trip("hex");
}

static void numbers_survive(void **state) {
    (void)state;
    load_text("18446744073709551615\tlast\n0\n10\tten\n", "db", "--keys", "u64");
    assert_prints(run("dump", "db", "--format", "tsv"), "0\n10\tten\n18446744073709551615\tlast\n");
    assert_round_trip("u64");
}

static void the_end_of_a_block_may_fall_anywhere_in_an_escape_or_a_crlf(void **state) {
    (void)state;
    static const char spelt[] = "\\\\\\x41\\\\\\t\r\n", meant[] = "\\A\\\t";
    FILE *file = fopen("in", "w");
    require(file);
    char *filler = repeated('v', INPUT_BLOCK_BYTES);
    const int first_filler_bytes = INPUT_BLOCK_BYTES - (int)sizeof spelt - 2;
    for (int shift = 0; shift <= (int)sizeof spelt; shift++)
        (void)fprintf(file, "%c\t%.*s%s", 'a' + shift, first_filler_bytes + shift, filler, spelt);
    assert_int_equal(fclose(file), 0);
    free(filler);

    assert_int_equal(run("load", "db", "in").status, 0);
    for (int shift = 0; shift <= (int)sizeof spelt; shift++) {
        const char key[] = {(char)('a' + shift), '\0'};
        const char *value = run("get", "db", key, "--raw").out;
        assert_int_equal(strspn(value, "v"), first_filler_bytes + shift);
        assert_string_equal(value + strspn(value, "v"), meant);
    }
}

static void dump_never_leaves_out_a_space_in_silence(void **state) {
    (void)state;
    load_text("7\tnamed\n", "db", "--space", "one", "--keys", "u64");
    assert_prints(run("dump", "db"), "7\tnamed\n");
    load_text("k\tmain\n", "db");
    assert_fails(run("dump", "db"), 2, "--space");
    assert_prints(run("dump", "db", "--space", ""), "k\tmain\n");
    assert_prints(run("dump", "db", "--space", "one"), "7\tnamed\n");

    load_text("k\n", "two", "--space", "a");
    load_text("k\n", "two", "--space", "b");
    assert_fails(run("dump", "two"), 2, "--space");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(rows_that_look_like_something_else_survive),
        scratch_test(random_rows_of_all_sizes_survive),
        scratch_test(numbers_survive),
        scratch_test(the_end_of_a_block_may_fall_anywhere_in_an_escape_or_a_crlf),
        scratch_test(dump_never_leaves_out_a_space_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
