/* Moving from and to RocksDB, through its own ldb. */
#include "tests/tools/run.h"
#include "tests/tools/same_rows.h"

#include <ogive/ogive.h>

static void export_to_rocksdb(void) {
    assert_prints(shell("ogive dump db --format ldb > out && "
                        "ldb --db=rocks --create_if_missing load --hex < out"),
                  "");
    assert_prints(shell("ldb --db=rocks dump --hex | cmp - out"), "");
}

static void random_rows_survive_rocksdb(void **state) {
    (void)state;
    put_random_rows("db", "", 0, OG_MAX_KEY_BYTES);
    export_to_rocksdb();
    assert_copies("ldb --db=rocks dump --hex | ogive load copy -");
    assert_copies("ldb --db=rocks scan --hex | ogive load copy -");
    assert_copies("sed 's/$/\\r/' out | ogive load copy - --format ldb");
    assert_fails(run("load", "copy", "rocks"), 2, "ldb --db=FOLDER dump --hex");
}

static void an_empty_store_survives(void **state) {
    (void)state;
    load_text("", "db");
    export_to_rocksdb();
    assert_copies("ogive load copy out");
}

static void only_a_missing_count_after_arrows_is_in_doubt(void **state) {
    (void)state;
    assert_prints(load_fed("0x : 0x61\n0x6B : 0x\n", "db"), "Loaded 2 rows\n");
    assert_fails(load_fed("0x6e ==> 0x00fF\n", "db"), 2, "truncated");
    assert_prints(load_fed("0x6d ==> 0x00fF\n", "db", "--format", "ldb-scan"), "Loaded 1 row\n");
    assert_prints(run("scan", "db"), "\ta\nk\nm\t\\x00\\xff\n");
}

static void dumps_may_be_joined(void **state) {
    (void)state;
    assert_prints(
        load_fed("0x61 ==> 0x31\nKeys in range: 1\n \n0x62 ==> 0x\nKeys in range: 1", "db"),
        "Loaded 2 rows\n");
    assert_fails(load_fed("0x61 ==> 0x\nKeys in range: 1\n0x62 ==> 0x\n", "db"), 2, "truncated");
}

static void a_bad_line_is_named_and_leaves_the_store_as_it_was(void **state) {
    (void)state;
    load_text("a\told\n", "db");
#define ROW "0x61 ==> 0x31\n"
    assert_fails(load_fed(ROW "Keys in range: 2\n", "db"), 2, "line 2: the dump counts 2 keys but");
    assert_fails(load_fed(ROW "Keys in range: \n", "db"), 2, "line 2: \"\" is not a count");
    assert_fails(load_fed(ROW "0x62 ==> 0x31", "db"), 2, "line 2: the input ends with no newline");
    assert_fails(load_fed(ROW "0x6 ==> 0x31\n", "db"), 2, "line 2: \"6\" is left over");
    assert_fails(load_fed(ROW "0x62 ==> 0xZZ\n", "db"), 2, "line 2: \"ZZ\" is not two hex");
    assert_fails(load_fed(ROW "0x62\n", "db"), 2, "line 2: \"0x62\" is not a row");
    assert_fails(load_fed("a ==> 1\nKeys in range: 1\n", "db"), 2, "run ldb with --hex");
    assert_fails(shell("printf '0x%04098d ==> 0x\\n' 0 | ogive load db -"), 2, "limit of 2048");
    assert_prints(run("scan", "db"), "a\told\n");
}

static void format_overrides_what_the_content_suggests(void **state) {
    (void)state;
    load_text("0x61 ==> 0x31\n", "db", "--format", "tsv");
    assert_prints(run("get", "db", "0x61 ==> 0x31"), "\n");
}

static void a_dump_holds_one_space(void **state) {
    (void)state;
    load_text("a\n", "db");
    load_text("b\t\\xfe\n", "db", "--space", "s");
    assert_fails(run("dump", "db", "--format", "ldb"), 2, "--space");
    assert_prints(run("dump", "db", "--format", "ldb", "--space", "s"),
                  "0x62 ==> 0xFE\nKeys in range: 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(random_rows_survive_rocksdb),
        scratch_test(an_empty_store_survives),
        scratch_test(only_a_missing_count_after_arrows_is_in_doubt),
        scratch_test(dumps_may_be_joined),
        scratch_test(a_bad_line_is_named_and_leaves_the_store_as_it_was),
        scratch_test(format_overrides_what_the_content_suggests),
        scratch_test(a_dump_holds_one_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
