#include "tests/tools/run.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void rows_come_back_sorted_and_the_last_value_wins(void **state) {
    (void)state;
    assert_prints(load_fed("b\t1\na\t2\nc\nb\t3\n", "db"), "Loaded 4 rows\n");
    assert_prints(run("scan", "db"), "a\t2\nb\t3\nc\n");
}

static void a_load_adds_to_what_is_there(void **state) {
    (void)state;
    load_text("a\t1\nb\t2\n", "db");
    assert_prints(load_fed("b\t3\n", "db"), "Loaded 1 row\n");
    assert_prints(run("scan", "db"), "a\t1\nb\t3\n");
}

static void empty_input_makes_an_empty_store(void **state) {
    (void)state;
    assert_prints(load_fed("", "db"), "Loaded 0 rows\n");
    assert_prints(run("scan", "db"), "");
}

static void the_summary_says_when_no_line_had_a_value(void **state) {
    (void)state;
    assert_prints(load_fed("a,1\nb,2\n", "db"), "Loaded 2 rows (keys only, no values)\n");
}

static void line_ends_a_bom_and_blank_lines_change_nothing(void **state) {
    (void)state;
    static const char *const forms[] = {
        "k\tv\nm\n",
        "k\tv\r\nm\r\n",
        "k\tv\nm",
        "k\tv\r\nm\r",
        "\xEF\xBB\xBFk\tv\nm\t\n",
        "\xEF\xBB\xBF\r\nk\tv\r\n\r\nm\r\n\r\n",
        "\n\nk\tv\n   \nm\n \r\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        file_write_text("in", forms[i]);
        assert_prints(run("load", "db", "in"), "Loaded 2 rows\n");
        assert_prints(run("load", "db", "in", "--raw"), "Loaded 2 rows\n");
        assert_prints(run("scan", "db"), "k\tv\nm\n");
        assert_int_equal(scratch_remove("db"), 0);
    }
}

static void raw_takes_backslashes_and_further_tabs_as_they_stand(void **state) {
    (void)state;
    load_text("C:\\new\ta\tb\rc\n", "db", "--raw");
    assert_prints(run("scan", "db"), "C:\\\\new\ta\\tb\\rc\n");
}

static void input_larger_than_the_budget_is_sorted(void **state) {
    (void)state;
    file_write_rows("in", 200000);
    assert_prints(run("load", "db", "in", "--memory", "2M"), "Loaded 200000 rows\n");
    const char *line = run("scan", "db", "--memory", "2M").out;
    for (size_t i = 0; i < 200000; i++) {
        char expected[48];
        const int size = snprintf(expected, sizeof expected, "key%07zu\tvalue%zu\n", i, i);
        require(strncmp(line, expected, (size_t)size) == 0);
        line += size;
    }
    assert_string_equal(line, "");
}

static void a_bad_line_is_named_and_leaves_the_store_as_it_was(void **state) {
    (void)state;
    load_text("a\told\n", "db");
    assert_fails(load_fed("a\tnew\n\nb\t\\q\n", "db"), 2, "line 3: unknown escape \\q");
    assert_fails(load_fed("a\tnew\r\nb\t1\t2\r\n", "db"), 2, "line 2: a second tab");
    assert_fails(load_fed("a\t1\t2\n", "db"), 2, "--raw");
    assert_fails(load_fed("a\tnew\nb\r\r\n", "db"), 2, "line 2: a carriage return");
    assert_fails(load_fed("a\\\tnew\n", "db"), 2, "line 1: a backslash");
    assert_prints(run("scan", "db"), "a\told\n");
}

static void a_failed_load_removes_only_what_it_created(void **state) {
    (void)state;
    assert_fails(load_fed("a\n\\q\n", "new"), 2, "line 2");
    assert_false(file_exists("new"));

    struct stat after;
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_fails(load_fed("a\n\\q\n", "folder"), 2, "line 2");
    require(stat("folder", &after) == 0);
    assert_int_equal(after.st_mode & 0777, 0700);
    assert_int_equal(rmdir("folder"), 0);

    load_text("", "empty");
    assert_fails(load_fed("a\n\\q\n", "empty"), 2, "line 2");
    assert_prints(run("scan", "empty"), "");
}

static void a_write_that_fails_leaves_no_trace(void **state) {
    (void)state;
    file_write_rows("in", 50000);
    const launch cramped = {.max_file_bytes = 100000};
    assert_fails(run_with(cramped, "load", "db", "in"), 3, "db");
    assert_false(file_exists("db"));
    load_text("a\told\n", "db");
    assert_fails(run_with(cramped, "load", "db", "in"), 3, "db");
    assert_prints(run("scan", "db"), "a\told\n");
}

static void input_that_cannot_be_read_creates_nothing(void **state) {
    (void)state;
    assert_fails(run("load", "db", "missing.tsv"), 2, "cannot open missing.tsv");
    assert_fails(run("load", "db", "."), 2, "is a folder");
    assert_false(file_exists("db"));
}

static void files_that_are_not_tsv_text_are_named(void **state) {
    (void)state;
    assert_fails(load_fed("\x1F\x8B\x08\0\0", "db"), 2, "zcat");
    assert_fails(load_fed("\xFD\x37zXZ\0\0", "db"), 2, "xzcat");
    assert_fails(load_fed("\x28\xB5\x2F\xFD\n", "db", "--raw"), 2, "zstdcat");
    assert_fails(load_fed("BZh91AY&SY\1\2\3\4\0", "db"), 2, "bzcat");
    assert_fails(load_fed("PK\3\4\x14\0", "db"), 2, "spreadsheet");
    assert_fails(load_fed("\xFF\xFEk\0\n\0", "db"), 2, "iconv -f UTF-16 ");
    assert_fails(load_fed("\xFE\xFF\0k\0\n", "db"), 2, "iconv -f UTF-16 ");
    assert_fails(load_fed("k\0\t\0v\0\n\0", "db", "--raw"), 2, "UTF-16LE");
    assert_fails(load_fed("\0k\0\t\0v\0\n", "db"), 2, "UTF-16BE");
    assert_fails(load_fed("one\0two\0", "db"), 2, "NUL");
    assert_fails(load_fed("one\rtwo\r", "db"), 2, "tr '\\r' '\\n'");
    assert_fails(load_fed("a\t1\rb\t2", "db", "--raw"), 2, "tr '\\r' '\\n'");
    assert_false(file_exists("db"));
    assert_prints(load_fed("BZh91AY&SY\ttext after all\n", "db"), "Loaded 1 row\n");
}

static void a_header_above_numbers_is_called_one(void **state) {
    (void)state;
    assert_fails(load_fed("start\tcountry\n1\tAU\n", "db", "--keys", "u64"), 2,
                 "header, drop it with `tail -n +2`");
    const outcome later = load_fed("1\tAU\nstart\tcountry\n", "db", "--keys", "u64");
    assert_fails(later, 2, "line 2: key \"start\" is not a u64");
    assert_null(strstr(later.err, "header"));
}

static void the_key_limit_counts_bytes_and_not_their_escapes(void **state) {
    (void)state;
    FILE *file = fopen("in", "w");
    require(file);
    for (int i = 0; i < OG_MAX_KEY_BYTES; i++)
        (void)fputs("\\x01", file);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(run("load", "db", "in").status, 0);

    char *key = repeated('k', OG_MAX_KEY_BYTES + 1);
    file_write_text("in", key);
    assert_fails(run("load", "db", "in"), 2, "longer than the limit of 2048 bytes");
    free(key);
}

static void a_line_without_end_is_refused_at_once(void **state) {
    (void)state;
    assert_fails(run("load", "db", "/dev/zero", "--raw"), 2, "line 1: key");
}

static void a_fault_deep_in_a_long_line_is_found(void **state) {
    (void)state;
    char *text = repeated('v', 700000);
    text[1] = '\n';
    text[3] = '\t';
    text[650000] = '\t';
    file_write_text("in", text);
    assert_fails(run("load", "db", "in"), 2, "line 2: a second tab");
    assert_prints(run("load", "db", "in", "--raw"), "Loaded 2 rows\n");
    assert_prints(run("get", "db", "v", "--raw"), text + 4);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(rows_come_back_sorted_and_the_last_value_wins),
        scratch_test(a_load_adds_to_what_is_there),
        scratch_test(empty_input_makes_an_empty_store),
        scratch_test(the_summary_says_when_no_line_had_a_value),
        scratch_test(line_ends_a_bom_and_blank_lines_change_nothing),
        scratch_test(raw_takes_backslashes_and_further_tabs_as_they_stand),
        scratch_test(input_larger_than_the_budget_is_sorted),
        scratch_test(a_bad_line_is_named_and_leaves_the_store_as_it_was),
        scratch_test(a_failed_load_removes_only_what_it_created),
        scratch_test(a_write_that_fails_leaves_no_trace),
        scratch_test(input_that_cannot_be_read_creates_nothing),
        scratch_test(files_that_are_not_tsv_text_are_named),
        scratch_test(a_header_above_numbers_is_called_one),
        scratch_test(the_key_limit_counts_bytes_and_not_their_escapes),
        scratch_test(a_line_without_end_is_refused_at_once),
        scratch_test(a_fault_deep_in_a_long_line_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
