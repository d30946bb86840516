#include "tests/tools/run.h"
#include "tests/tools/same_rows.h"

#include <stdio.h>

static void write_number(FILE *file, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++)
        (void)fputc((int)(number >> 8 * i & 0xFF), file);
}

/* The keys are 0, 0, 3, 3, 6, ... and then the greatest that fits the width. */
static void write_sosd(size_t count, size_t width) {
    FILE *file = fopen("keys", "wb");
    require(file);
    write_number(file, count, 8);
    for (size_t i = 0; i < count; i++)
        write_number(file, i + 1 < count ? i / 2 * 3 : UINT64_MAX, width);
    assert_int_equal(fclose(file), 0);
}

static void both_widths_load_as_numbers(void **state) {
    (void)state;
    write_sosd(4, 8);
    assert_prints(run("load", "wide", "keys"), "Loaded 4 rows (keys only, no values)\n");
    assert_prints(run("scan", "wide"), "0\n3\n18446744073709551615\n");
    write_sosd(4, 4);
    assert_int_equal(run("load", "narrow", "keys", "--format", "sosd").status, 0);
    assert_prints(run("scan", "narrow"), "0\n3\n4294967295\n");
    write_sosd(0, 8);
    assert_prints(run("load", "empty", "keys"), "Loaded 0 rows\n");
}

/* The first byte of this count is a newline. */
static void a_pipe_loads_as_the_file_does(void **state) {
    (void)state;
    for (size_t width = 4; width <= 8; width += 4) {
        write_sosd(0x2000A, width);
        assert_int_equal(run("load", "db", "keys").status, 0);
        assert_prints(run("floor", "db", "196621"), "196620\n");
        assert_copies("cat keys | ogive load copy -");
        assert_int_equal(scratch_remove("db"), 0);
    }
}

static void a_count_that_looks_like_gzip_is_settled_by_the_size(void **state) {
    (void)state;
    write_sosd(0x8B1F, 4);
    assert_prints(run("load", "db", "keys"), "Loaded 35615 rows (keys only, no values)\n");
    assert_fails(load_fed("\x1F\x8B\x08\0\0\0\0\0\0\3", "db"), 2, "zcat");
}

static void a_file_of_the_wrong_size_leaves_the_store_as_it_was(void **state) {
    (void)state;
    load_text("7\n", "db", "--keys", "u64");
    write_sosd(100, 8);
    assert_fails(shell("head -c 800 keys | ogive load db -"), 2, "ends at byte 800");
    assert_fails(shell("head -c 408 keys > half; ogive load db half"), 2,
                 "byte 28: key 0 follows 3");
    assert_fails(shell("cat keys keys | ogive load db -"), 2, "goes on past byte 808");
    assert_fails(load_fed("\1\0\0", "db", "--format", "sosd"), 2, "ends at byte 3");
    assert_fails(load_fed("some text\n", "db", "--format", "sosd"), 2, "not SOSD");
    assert_prints(run("scan", "db"), "7\n");
}

static void numbers_do_not_join_a_space_of_text(void **state) {
    (void)state;
    load_text("word\n", "db");
    write_sosd(4, 8);
    assert_fails(run("load", "db", "keys"), 2, "as text, not u64");
    assert_prints(run("scan", "db"), "word\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(both_widths_load_as_numbers),
        scratch_test(a_pipe_loads_as_the_file_does),
        scratch_test(a_count_that_looks_like_gzip_is_settled_by_the_size),
        scratch_test(a_file_of_the_wrong_size_leaves_the_store_as_it_was),
        scratch_test(numbers_do_not_join_a_space_of_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
