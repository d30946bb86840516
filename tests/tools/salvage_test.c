/* salvage, and how all commands treat a store that is damaged, newer, or none at all. */
#include "pager/bytes.h"
#include "pager/checksum.h"
#include "tests/tools/run.h"

#include <ogive/ogive.h>

#define LOAD_NUMBERS                                                                               \
    "seq 5000 | sed 's/$/\\tvalue/' >rows; ogive load db rows --keys u64 >/dev/null"

static void flip_bit(const char *path, size_t offset) {
    og_buffer bytes = {0};
    file_read(path, &bytes);
    require(offset < bytes.size);
    ((uint8_t *)bytes.data)[offset] ^= 1;
    file_write(path, og_slice_of(bytes.data, bytes.size));
    og_buffer_free(&bytes);
}

static void the_rows_missing_are_those_of_the_range_printed(void **state) {
    (void)state;
    assert_prints(shell(LOAD_NUMBERS), "");
    flip_bit("db/000001.run", 2 * 4096);
    const outcome saved = run("salvage", "db", "saved", "--memory", "2M");
    assert_int_equal(saved.status, 3);
    assert_contains(saved.err, "now in saved, with 1 loss");
    assert_contains(saved.out, "the main space\tkeys above ");
    assert_contains(saved.out, "\tdb/000001.run: page 2 fails its checksum\n");
    file_write_text("losses", saved.out);
    assert_prints(shell("set -- $(cut -f2 losses); ogive scan saved >left;"
                        "awk \"\\$1 <= $3 || \\$1 >= $5\" rows | cmp - left; ogive check saved"),
                  "saved: ok\n");
}

static void losses_are_spelt_as_their_space_spells_keys(void **state) {
    (void)state;
    load_text("a\\tb\nz\n", "db", "--space", "words");
    load_text("00ff\n", "db", "--space", "ids", "--keys", "hex");
    assert_prints(shell("rm db/*.run; ogive salvage db saved 2>/dev/null | cut -f1,2"),
                  "space \"words\"\tkeys from \"a\\tb\" through \"z\"\n"
                  "space \"ids\"\tkey 00ff\n");
}

static void a_lost_manifest_loses_nothing_while_its_copy_is_there(void **state) {
    (void)state;
    assert_prints(shell(LOAD_NUMBERS "; rm db/ogive.manifest"), "");
    assert_fails(run("put", "db", "1", "x"), 3, "ogive salvage");
    assert_fails(run("check", "db"), 3, "db/ogive.manifest: the file is missing");
    assert_prints(run("salvage", "db", "saved"),
                  "db: nothing is lost; all its rows are now in saved\n");
    assert_prints(shell("ogive dump saved | cmp - rows"), "");
    assert_fails(run("salvage", "db", "saved"), 2, "already holds a store");

    assert_prints(shell("rm db/*.manifest; ogive salvage db found 2>/dev/null | cut -f1,2;"
                        "ogive dump found --space lost+found/000001 --keys u64 | cmp - rows"),
                  "every space\tall keys\n");
}

static void check_misses_the_manifests_copy_but_not_the_lock(void **state) {
    (void)state;
    load_text("k\n", "db");
    assert_prints(shell("rm -f db/ogive.lock db/ogive.reserve; ogive check db"), "db: ok\n");
    const outcome checked = shell("rm db/0*.manifest; ogive check db");
    assert_int_equal(checked.status, 3);
    assert_contains(checked.out, "the copy of the manifest is missing");
}

static void a_store_in_use_is_busy(void **state) {
    (void)state;
    og_db *db = NULL;
    assert_ok(og_open("db", NULL, &db));
    assert_fails(run("salvage", "db", "saved"), 4, "open for writing");
    assert_ok(og_close(db));
    assert_fails(run("salvage", "absent", "saved"), 2, "no such store");
    assert_fails(run("salvage", "db", ""), 2, "DEST is empty");
    assert_false(file_exists("saved"));
}

static void assert_every_command_refuses(const char *words) {
    load_text("k\n", "part");
    assert_prints(shell("cp -R db before"), "");
    assert_fails(load_fed("k\n", "db"), 2, words);
    assert_fails(run("put", "db", "k", "v"), 2, words);
    assert_fails(run("attach", "db", "part"), 2, words);
    assert_fails(run("attach", "part", "db"), 2, words);
    assert_fails(run("backup", "part", "db"), 2, words);
    assert_fails(run("salvage", "part", "db"), 2, words);
    static const char *const alone[] = {"scan", "dump", "stat", "check", "compact"};
    static const char *const with_word[] = {"get",        "floor",  "delete",
                                            "drop-space", "backup", "salvage"};
    for (size_t i = 0; i < sizeof alone / sizeof *alone; i++)
        assert_fails(run(alone[i], "db"), 2, words);
    for (size_t i = 0; i < sizeof with_word / sizeof *with_word; i++)
        assert_fails(run(with_word[i], "db", "word"), 2, words);
    assert_prints(shell("diff -r db before"), "");
    assert_false(file_exists("word"));
}

static void every_command_leaves_a_foreign_folder_alone(void **state) {
    (void)state;
    assert_prints(shell("mkdir db; echo mine >db/notes; echo mine >db/000001.run"), "");
    assert_every_command_refuses("not an Ogive store");
}

static void every_command_leaves_a_newer_format_alone(void **state) {
    (void)state;
    load_text("k\n", "db");
    og_buffer manifest = {0};
    file_read("db/ogive.manifest", &manifest);
    uint8_t *bytes = manifest.data;
    bytes[8]++;
    og_store_u64(bytes + manifest.size - 8, og_checksum(bytes, manifest.size - 8, 0));
    file_write("db/ogive.manifest", og_slice_of(bytes, manifest.size));
    og_buffer_free(&manifest);
    assert_every_command_refuses("use a newer Ogive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_rows_missing_are_those_of_the_range_printed),
        scratch_test(losses_are_spelt_as_their_space_spells_keys),
        scratch_test(a_lost_manifest_loses_nothing_while_its_copy_is_there),
        scratch_test(check_misses_the_manifests_copy_but_not_the_lock),
        scratch_test(a_store_in_use_is_busy),
        scratch_test(every_command_leaves_a_foreign_folder_alone),
        scratch_test(every_command_leaves_a_newer_format_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
