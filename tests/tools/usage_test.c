/* What all subcommands share: help, options, and how they find their store. */
#include "tests/tools/run.h"

#include <ogive/ogive.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void every_command_is_listed_and_has_help(void **state) {
    (void)state;
    static const char *const names[] = {"load",       "get",    "floor",  "put",    "delete",
                                        "scan",       "dump",   "stat",   "check",  "compact",
                                        "drop-space", "backup", "attach", "salvage"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char expected[32];
        (void)snprintf(expected, sizeof expected, "\n  %s ", names[i]);
        assert_contains(run("--help").out, expected);
        const outcome help = run(names[i], "--help");
        assert_int_equal(help.status, 0);
        (void)snprintf(expected, sizeof expected, "Usage: ogive %s DB", names[i]);
        assert_contains(help.out, expected);
        assert_contains(help.out, "--memory SIZE");
    }
    assert_contains(run("help", "scan").out, "--reverse");
    assert_contains(run("put", "-h").out, "--value-file");
}

static void the_version_is_the_librarys(void **state) {
    (void)state;
    char expected[32];
    (void)snprintf(expected, sizeof expected, "ogive %s\n", og_library_version());
    assert_prints(run("--version"), expected);
}

static void wrong_usage_is_status_2_and_says_what_is_wrong(void **state) {
    (void)state;
    assert_fails(run(NULL), 2, "Usage");
    assert_fails(run("lode"), 2, "\"lode\" is not a command");
    assert_fails(run("get", "db"), 2, "Usage: ogive get DB KEY...");
    assert_fails(run("floor", "db", "a", "b"), 2, "unexpected argument \"b\"");
    assert_fails(run("get", "db", "k", "--reverse"), 2, "unknown option --reverse");
    assert_fails(run("get", "db", "a", "b", "--raw"), 2, "one key");
    assert_fails(run("scan", "db", "--limit"), 2, "--limit needs a value");
    assert_fails(run("scan", "db", "--limit", "-1"), 2, "--limit takes");
    assert_fails(run("scan", "db", "--reverse=yes"), 2, "takes no value");
    assert_fails(run("load", "db", "-", "--keys", "int"), 2, "text, u64 or hex");
    assert_fails(run("load", "db", "-", "--format", "xml"), 2, "--format takes");
    assert_fails(run("dump", "db", "--format", "sosd"), 2, "dump writes tsv, mdb or ldb");
    assert_fails(run("put", "", "k", "v"), 2, "DB is empty");
    assert_false(file_exists("db"));
}

static void memory_takes_sizes_as_people_write_them(void **state) {
    (void)state;
    static const char *const good[] = {"2097152", "2048K", "2m", "32MB", "32MiB", "1G"};
    static const char *const bad[] = {"", "M", "32X", "32MM", "1.5G", "-1", "99999999999T"};
    load_text("k\n", "db");
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        assert_prints(run("scan", "db", "--memory", good[i]), "k\n");
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_fails(run("scan", "db", "--memory", bad[i]), 2, "as in 32M");
    assert_fails(run("scan", "db", "--memory", "2047K"), 2, "the least is 2M");
    assert_fails(run("scan", "db", "--memory", "0"), 2, "the least is 2M");
}

static void assert_no_store(const char *folder) {
    assert_fails(run("get", folder, "k"), 2, folder);
    assert_fails(run("floor", folder, "k"), 2, folder);
    assert_fails(run("delete", folder, "k"), 2, folder);
    assert_fails(run("scan", folder), 2, folder);
    assert_fails(run("dump", folder), 2, folder);
    assert_fails(run("stat", folder), 2, folder);
    assert_fails(run("check", folder), 2, folder);
    assert_fails(run("compact", folder), 2, folder);
    assert_fails(run("drop-space", folder, "s"), 2, folder);
}

static void only_load_and_put_create_a_store(void **state) {
    (void)state;
    assert_no_store("missing");
    assert_false(file_exists("missing"));
    assert_int_equal(mkdir("vacant", 0700), 0);
    assert_no_store("vacant");
    assert_int_equal(rmdir("vacant"), 0);
}

static void other_files_are_left_alone(void **state) {
    (void)state;
    assert_int_equal(mkdir("papers", 0700), 0);
    file_write_text("papers/letter", "text");
    assert_fails(run("put", "papers", "k", "v"), 2, "papers");
    assert_fails(run("put", "papers/letter", "k", "v"), 2, "papers/letter");
    assert_int_equal(unlink("papers/letter"), 0);
    assert_int_equal(rmdir("papers"), 0);
}

static void a_store_in_use_is_busy_for_writers_only(void **state) {
    (void)state;
    load_text("k\tv\n", "db");
    og_db *db;
    assert_ok(og_open("db", NULL, &db));
    assert_fails(run("put", "db", "k", "w"), 4, "db");
    assert_fails(run("delete", "db", "k"), 4, "db");
    assert_fails(run("load", "db", "-"), 4, "db");
    assert_prints(run("get", "db", "k"), "v\n");
    assert_ok(og_close(db));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_command_is_listed_and_has_help),
        scratch_test(the_version_is_the_librarys),
        scratch_test(wrong_usage_is_status_2_and_says_what_is_wrong),
        scratch_test(memory_takes_sizes_as_people_write_them),
        scratch_test(only_load_and_put_create_a_store),
        scratch_test(other_files_are_left_alone),
        scratch_test(a_store_in_use_is_busy_for_writers_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
