/* backup, attach and --compress. */
#include "tests/tools/run.h"

#include <ogive/ogive.h>

static void a_store_in_use_is_backed_up_with_its_latest_commit(void **state) {
    (void)state;
    load_text("1\tone\n", "db", "--space", "n", "--keys", "u64");
    og_db *db = NULL;
    assert_ok(og_open("db", NULL, &db));
    assert_ok(og_put(og_main_space(db), NULL, BYTES("k"), BYTES("v")));
    assert_prints(run("backup", "db", "copy"), "");
    assert_prints(run("backup", "db", "linked", "--link"), "");
    assert_fails(run("backup", "db", "copy"), 2, "already holds a store");
    assert_ok(og_close(db));
    assert_prints(shell("find copy linked -name '*.run' -links +1 | cut -d/ -f1"), "linked\n");
    assert_ok(og_destroy("db"));
    assert_prints(run("scan", "copy", "--space", "n"), "1\tone\n");
    assert_prints(run("get", "linked", "k"), "v\n");
    assert_fails(run("backup", "db", "other"), 2, "no such store");
}

static void parts_attach_together_or_not_at_all(void **state) {
    (void)state;
    load_text("1\ta\n2\ta\n", "one", "--keys", "u64", "--compress", "lz4");
    load_text("2\tb\n30\tb\n", "two", "--keys", "u64");
    load_text("text\n", "three");
    assert_fails(run("attach", "db", "one", "three"), 2, "spell");
    assert_fails(run("scan", "db"), 2, "no such store");
    assert_prints(run("attach", "db", "two", "one"), "");
    assert_contains(run("stat", "db").out, "lz4");
    assert_prints(run("attach", "db", "two", "--link"), "");
    assert_prints(run("scan", "db"), "1\ta\n2\tb\n30\tb\n");
}

#define PAGES "$(ogive stat db | awk '/^data_pages/ { print $2 }')"

static void compression_is_set_by_load_and_changed_by_compact(void **state) {
    (void)state;
    assert_prints(shell("seq 20000 | sed 's/$/\\tthe same few words, over and over again/' >rows;"
                        "ogive load db rows --keys u64 --compress lz4 >/dev/null; packed=" PAGES ";"
                        "ogive stat db | grep -c lz4; ogive scan db | cmp - rows;"
                        "ogive compact db --compress none; echo $((" PAGES " > 2 * packed));"
                        "ogive scan db | cmp - rows"),
                  "1\n1\n");
    assert_fails(run("compact", "db", "--compress", "zip"), 2, "lz4 or none");
}

static void loading_again_and_deleting_a_range_give_the_disk_back(void **state) {
    (void)state;
    assert_prints(shell("seq 200000 | sed 's/$/\\tsome value/' >rows;"
                        "load() { ogive load db rows --keys u64 --memory 2M >/dev/null; };"
                        "load; once=" PAGES "; load; load; echo $((" PAGES " < once * 3 / 2));"
                        "ogive delete db --from 10 --memory 2M; echo " PAGES),
                  "1\n1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_store_in_use_is_backed_up_with_its_latest_commit),
        scratch_test(parts_attach_together_or_not_at_all),
        scratch_test(compression_is_set_by_load_and_changed_by_compact),
        scratch_test(loading_again_and_deleting_a_range_give_the_disk_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
