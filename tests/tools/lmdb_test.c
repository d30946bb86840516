/* Moving from and to LMDB, through its own mdb_dump, mdb_load and mdb_copy. */
#include "tests/tools/run.h"
#include "tests/tools/same_rows.h"

#include <lmdb.h>
#include <stdio.h>
#include <unistd.h>

#define SECTION(settings, rows)                                                                    \
    "VERSION=3\nformat=bytevalue\n" settings "type=btree\nHEADER=END\n" rows "DATA=END\n"

static void make_lmdb(const char *text) {
    file_write_text("made.txt", text);
    assert_prints(shell("rm -rf env && mkdir env && mdb_load -f made.txt env"), "");
}

static void export_to_lmdb(void) {
    assert_prints(shell("mkdir env && ogive dump db --format mdb | mdb_load env"), "");
}

static void all_spaces_survive_lmdb_in_each_of_its_forms(void **state) {
    (void)state;
    put_random_rows("db", "", 1, 511);
    put_random_rows("db", "one", 1, 511);
    put_random_rows("db", "with = and \\ \xC3\xA9", 1, 511);
    load_text("", "db", "--space", "empty");
    export_to_lmdb();
    assert_copies("ogive load copy env");
    assert_copies("ogive load copy env/ --format mdb");
    assert_copies("ogive load copy env/data.mdb");
    assert_copies("ogive load copy - < env/data.mdb");
    assert_copies("mdb_copy -c env | ogive load copy -");
    assert_copies("ogive dump db --format mdb | ogive load copy -");
    assert_copies("ogive dump db --format mdb | mdb_load -n single && ogive load copy single");
}

static void named_databases_survive_mdb_dump(void **state) {
    (void)state;
    put_random_rows("db", "one", 1, 511);
    put_random_rows("db", "other", 1, 511);
    export_to_lmdb();
    assert_copies("mdb_dump -a env | ogive load copy -");
    assert_copies("mdb_dump -a env | sed 's/$/\\r/' > crlf && ogive load copy crlf");
    assert_fails(shell("mdb_dump env | ogive load copy -"), 2, "\"one\" is a named database");
}

static void the_main_database_survives_mdb_dump(void **state) {
    (void)state;
    put_random_rows("db", "", 1, 511);
    export_to_lmdb();
    assert_copies("mdb_dump env | ogive load copy -");
}

static void the_map_has_room_for_rows_that_fill_pages_badly(void **state) {
    (void)state;
    assert_prints(shell("awk 'BEGIN { for (i = 0; i < 8000; i++) printf \"%0511d\\t%0860d\\n\", i, "
                        "i }' | ogive load db - --space late"),
                  "Loaded 8000 rows\n");
    load_text("k\n", "db");
    export_to_lmdb();
    assert_copies("ogive load copy env");
}

static void a_row_that_looks_like_a_named_database_stays_a_row(void **state) {
    (void)state;
    char record[6 * sizeof(size_t)] = {0};
    memset(record + 5 * sizeof(size_t), 0xFF, sizeof(size_t));
    const launch value = fed(og_slice_of(record, sizeof record));
    assert_prints(run_with(value, "put", "db", "name", "--value-file", "-"), "");
    export_to_lmdb();
    assert_copies("ogive load copy env");
    assert_copies("ogive dump db --format mdb | ogive load copy -");
}

static void an_empty_store_survives(void **state) {
    (void)state;
    load_text("", "db");
    export_to_lmdb();
    assert_copies("ogive load copy env");
    assert_copies("mdb_dump env | ogive load copy -");
}

static void print_dumps_load_unless_a_backslash_is_in_doubt(void **state) {
    (void)state;
    make_lmdb(SECTION("", " 6b20\n \n 6d\n 200aff41\n"));
    assert_prints(shell("mdb_dump -p env | ogive load db -"), "Loaded 2 rows\n");
    assert_prints(run("scan", "db"), "k \nm\t \\n\\xffA\n");

    load_text("VERSION=3\nformat=print\nHEADER=END\n a\\\\b\n \\5c\\41\nDATA=END\n", "exact");
    assert_prints(run("scan", "exact"), "a\\\\b\t\\\\A\n");
#define PRINTED(value)                                                                             \
    "VERSION=3\nformat=print\nmaxreaders=126\nHEADER=END\n k\n " value "\nDATA=END\n"
    assert_fails(load_fed(PRINTED("C:\\temp"), "db"), 2, "line 6: a backslash");
    assert_fails(load_fed(PRINTED("\\41"), "db"), 2, "without -p");
    assert_warns(load_fed(PRINTED("\\\\host"), "db"), "read as one backslash");
}

static void the_end_of_a_block_may_fall_anywhere_in_a_printed_escape(void **state) {
    (void)state;
    for (int shift = 0; shift < 3; shift++) {
        FILE *file = fopen("in", "w");
        require(file);
        (void)fprintf(file, "VERSION=3\nformat=print\nHEADER=END\n k\n %.*s", shift, "vv");
        for (int i = 0; i < 100000; i++)
            (void)fputs("\\01", file);
        (void)fputs("\r\nDATA=END\n", file);
        assert_int_equal(fclose(file), 0);
        assert_prints(run("load", "db", "in"), "Loaded 1 row\n");
        const outcome value = run("get", "db", "k", "--raw");
        assert_int_equal(value.out_bytes, shift + 100000);
        assert_int_equal(strspn(value.out + shift, "\1"), 100000);
    }
}

static void duplicates_are_refused_by_name(void **state) {
    (void)state;
    make_lmdb(SECTION("database=a\n", " 6b\n 31\n")
                  SECTION("database=tags\ndupsort=1\n", " 6b\n 31\n 6b\n 32\n"));
    assert_fails(run("load", "db", "env"), 2, "\"tags\" has dupsort");
    assert_fails(shell("mdb_dump -a env | ogive load db -"), 2, "\"tags\" has dupsort");
    assert_false(file_exists("db"));
}

static void keys_in_other_orders_are_sorted_and_integers_become_numbers(void **state) {
    (void)state;
    make_lmdb(SECTION("reversekey=1\n", " 6261\n \n 6162\n \n"));
    assert_int_equal(run("load", "reversed", "env").status, 0);
    assert_prints(run("scan", "reversed"), "ab\nba\n");

    make_lmdb(SECTION("integerkey=1\n", " 02000000\n 61\n 00010000\n 62\n"));
    assert_prints(run("load", "bytes", "env", "--keys", "hex"), "Loaded 2 rows\n");
    assert_prints(run("scan", "bytes"), "00010000\tb\n02000000\ta\n");
    assert_prints(run("load", "db", "env", "--keys", "u64"), "Loaded 2 rows\n");
    assert_prints(run("scan", "db"), "2\ta\n256\tb\n");
    assert_copies("mdb_dump env | ogive load copy - --keys u64");
}

static void a_space_of_numbers_takes_no_other_keys(void **state) {
    (void)state;
    load_text("1\n", "db", "--space", "n", "--keys", "u64");
    assert_fails(load_fed(SECTION("database=n\n", " 6b\n \n"), "db"), 2,
                 "not the 8 bytes of a u64");
    assert_fails(load_fed(SECTION("database=n\n", ""), "db", "--keys", "hex"), 2,
                 "as u64, not hex");
    assert_prints(run("scan", "db", "--space", "n"), "1\n");
}

static void space_renames_one_database_but_never_merges_two(void **state) {
    (void)state;
    make_lmdb(SECTION("database=a\n", " 6b\n 31\n"));
    assert_prints(run("load", "db", "env", "--space", "b"), "Loaded 1 row\n");
    assert_prints(run("scan", "db", "--space", "b"), "k\t1\n");
    assert_prints(run("load", "db", "env"), "Loaded 1 row, with 1 named space\n");
    assert_fails(shell("ogive dump db --format mdb | ogive load c - --space x"), 2, "a second");
    assert_prints(shell("ogive dump db --format mdb --space b | grep database"), "database=b\n");
}

static void text_cut_anywhere_in_a_section_leaves_the_store_as_it_was(void **state) {
    (void)state;
    static const char first[] = SECTION("", " 6b\n 31\n");
    static const char text[] = SECTION("", " 6b\n 31\n") SECTION("database=a\n", " 6b\n 3132\n");
    load_text("k\told\n", "db");
    for (size_t size = sizeof first; size < strlen(text) - 1; size++)
        assert_fails(run_with(fed(og_slice_of(text, size)), "load", "db", "-"), 2, ": line ");
    assert_fails(load_fed("", "db", "--format", "mdb"), 2, "truncated");
    assert_prints(run("dump", "db"), "k\told\n");
}

static void bad_text_is_refused_with_its_line(void **state) {
    (void)state;
    assert_fails(load_fed(SECTION("", " 6b\n 3g\n"), "db"), 2, "line 6: \"3g\" is not two hex");
    assert_fails(load_fed(SECTION("", " 6b3\n 31\n"), "db"), 2, "line 5: \"3\" is left over");
    assert_fails(load_fed(SECTION("", " 6b\n\n"), "db"), 2, "line 6: \"\" is not DATA=END");
    assert_fails(load_fed(SECTION("", " 6b\n"), "db"), 2, "line 6: the last key has no value");
    assert_fails(load_fed(SECTION("format=json\n", ""), "db"), 2, "line 3: the format is");
    assert_fails(load_fed(SECTION("type=hash\n", ""), "db"), 2, "line 3: the type is");
    assert_fails(load_fed(SECTION(" 6b\n", ""), "db"), 2, "line 3: \" 6b\" comes before");
    assert_fails(load_fed("  \nVERSION=3 \n", "db"), 2, "line 2: a section");
    assert_fails(load_fed("VERSION=4\n", "db"), 2, "line 1: a section");
    assert_false(file_exists("db"));
}

static void a_file_as_long_as_an_odd_sized_map_is_whole(void **state) {
    (void)state;
    make_lmdb(SECTION("", " 6b\n 31\n"));
    assert_int_equal(truncate("env/data.mdb", 10000000), 0); /* as MDB_WRITEMAP leaves it */
    assert_prints(run("load", "db", "env"), "Loaded 1 row\n");
}

static void a_truncated_or_damaged_data_file_is_refused(void **state) {
    (void)state;
    put_random_rows("source", "one", 1, 511);
    assert_prints(shell("ogive dump source --format mdb | mdb_load -n whole"), "");
    load_text("k\told\n", "db");
    og_buffer whole = {0};
    file_read("whole", &whole);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t sizes[] = {100, page, 2 * page, whole.size / 2 / page * page, whole.size - 1};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        file_write("cut", og_slice_of(whole.data, sizes[i]));
        assert_fails(run("load", "db", "cut"), 2, "truncated");
    }
    for (int byte = 0; byte <= 0xFF; byte += 0x55) {
        memset((char *)whole.data + 2 * page, byte, whole.size - 2 * page);
        file_write("spoilt", og_slice_of(whole.data, whole.size));
        assert_fails(run("load", "db", "spoilt"), 2, "damaged");
    }
    /* This zeroes the page size, which LMDB divides by. */
    for (size_t meta = 0; meta < 2; meta++)
        memset((char *)whole.data + meta * page + 16 + 3 * sizeof(size_t), 0, sizeof(uint32_t));
    file_write("spoilt", og_slice_of(whole.data, whole.size));
    assert_fails(run("load", "db", "spoilt"), 2, "damaged");
    og_buffer_free(&whole);
    assert_prints(run("dump", "db"), "k\told\n");
}

static void reading_creates_no_lock_file(void **state) {
    (void)state;
    make_lmdb(SECTION("", " 6b\n 31\n"));
    assert_prints(shell("rm env/lock.mdb && cp env/data.mdb single"), "");
    assert_prints(run("load", "db", "env"), "Loaded 1 row\n");
    assert_prints(run("load", "db", "env/data.mdb"), "Loaded 1 row\n");
    assert_prints(run("load", "db", "single"), "Loaded 1 row\n");
    assert_prints(shell("ls env single*"), "single\n\nenv:\ndata.mdb\n");
}

static void a_live_writers_last_commit_is_loaded(void **state) {
    (void)state;
    make_lmdb(SECTION("", " 6b\n 31\n"));
    MDB_env *env;
    MDB_txn *txn;
    MDB_dbi dbi;
    require(mdb_env_create(&env) == 0 && mdb_env_open(env, "env", 0, 0600) == 0);
    require(mdb_txn_begin(env, NULL, 0, &txn) == 0 && mdb_dbi_open(txn, NULL, 0, &dbi) == 0);
    assert_int_equal(mdb_put(txn, dbi, &(MDB_val){1, "k"}, &(MDB_val){1, "2"}, 0), 0);
    assert_prints(run("load", "db", "env"), "Loaded 1 row\n");
    assert_prints(run("scan", "db"), "k\t1\n");
    mdb_txn_abort(txn);
    mdb_env_close(env);
}

static void dump_says_what_mdb_load_will_refuse(void **state) {
    (void)state;
    put_random_rows("db", "", 1, 512);
    assert_warns(shell("ogive dump db --format mdb > out"), "keys of 1 to 511 bytes");
    assert_copies("ogive load copy out");

    load_text("\tempty key\n", "blank");
    assert_warns(run("dump", "blank", "--format", "mdb"), "rules out 1, the first being \"\"");
    load_text("a\n", "clash");
    load_text("k\n", "clash", "--space", "a");
    assert_warns(run("dump", "clash", "--format", "mdb"), "both a space and a key");
    load_text("k\n", "lines", "--space", "a\nb");
    assert_fails(run("dump", "lines", "--format", "mdb"), 2, "line end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(all_spaces_survive_lmdb_in_each_of_its_forms),
        scratch_test(named_databases_survive_mdb_dump),
        scratch_test(the_main_database_survives_mdb_dump),
        scratch_test(the_map_has_room_for_rows_that_fill_pages_badly),
        scratch_test(a_row_that_looks_like_a_named_database_stays_a_row),
        scratch_test(an_empty_store_survives),
        scratch_test(print_dumps_load_unless_a_backslash_is_in_doubt),
        scratch_test(the_end_of_a_block_may_fall_anywhere_in_a_printed_escape),
        scratch_test(duplicates_are_refused_by_name),
        scratch_test(keys_in_other_orders_are_sorted_and_integers_become_numbers),
        scratch_test(a_space_of_numbers_takes_no_other_keys),
        scratch_test(space_renames_one_database_but_never_merges_two),
        scratch_test(text_cut_anywhere_in_a_section_leaves_the_store_as_it_was),
        scratch_test(bad_text_is_refused_with_its_line),
        scratch_test(a_truncated_or_damaged_data_file_is_refused),
        scratch_test(a_file_as_long_as_an_odd_sized_map_is_whole),
        scratch_test(reading_creates_no_lock_file),
        scratch_test(a_live_writers_last_commit_is_loaded),
        scratch_test(dump_says_what_mdb_load_will_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
