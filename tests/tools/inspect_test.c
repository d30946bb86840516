/* stat and check. */
#include "tests/tools/run.h"

#include <glob.h>
#include <jansson.h>

static json_t *parse_facts(outcome stated) {
    assert_int_equal(stated.status, 0);
    json_t *facts = json_loads(stated.out, 0, NULL);
    require(json_is_object(facts));
    return facts;
}

static json_int_t number(const json_t *object, const char *name) {
    const json_t *field = json_object_get(object, name);
    require(json_is_integer(field));
    return json_integer_value(field);
}

static void stat_gives_its_figures_as_json(void **state) {
    (void)state;
    file_write_rows("in", 5000);
    assert_int_equal(run("load", "db", "in").status, 0);
    json_t *facts = parse_facts(run("stat", "db", "--json"));
    assert_int_equal(number(facts, "rows"), 5000);
    assert_int_equal(number(facts, "runs"), 1);
    assert_true(number(facts, "data_pages") > 1);
    assert_true(number(facts, "disk_bytes") >= number(facts, "data_pages") * 4096 +
                                                   number(facts, "index_bytes") +
                                                   number(facts, "filter_bytes"));
    assert_true(json_is_boolean(json_object_get(facts, "io_uring")));
    assert_true(json_is_boolean(json_object_get(facts, "direct_io")));
    json_decref(facts);
}

static void stat_counts_neither_overwritten_nor_deleted_rows(void **state) {
    (void)state;
    load_text("a\nb\nc\nd\n", "db");
    load_text("b\tagain\ne\n", "db");
    assert_prints(run("put", "db", "a", "again"), "");
    assert_prints(run("delete", "db", "c", "d", "absent"), "");
    json_t *facts = parse_facts(run("stat", "db", "--json"));
    assert_int_equal(number(facts, "rows"), 3);
    json_decref(facts);
}

static void stat_lists_the_spaces(void **state) {
    (void)state;
    load_text("a\n", "db");
    load_text("1\n2\n", "db", "--space", "ids\xFF", "--keys", "u64");
    json_t *facts = parse_facts(run("stat", "db", "--json"));
    json_t *spaces = json_loads("[{\"name\": \"\", \"keys\": \"text\", \"rows\": 1,"
                                " \"compression\": \"none\"},"
                                " {\"name\": \"ids\\\\xff\", \"keys\": \"u64\", \"rows\": 2,"
                                " \"compression\": \"none\"}]",
                                0, NULL);
    assert_true(json_equal(json_object_get(facts, "spaces"), spaces));
    assert_int_equal(number(facts, "rows"), 3);
    json_decref(spaces);
    json_decref(facts);

    const char *text = run("stat", "db", "--space", "ids\xFF").out;
    assert_contains(text, "rows          2\n");
    assert_contains(text, "io_uring");
    assert_contains(text, "ids\\xff       u64    none         2\n");
    assert_null(strstr(text, "(main)"));
}

/* Flips a bit a third of the way into the file, if it is large enough to be a run. */
static bool damage_if_large(const char *path) {
    og_buffer bytes = {0};
    file_read(path, &bytes);
    const bool large = bytes.size > 100000;
    if (large) {
        ((uint8_t *)bytes.data)[bytes.size / 3] ^= 1;
        file_write(path, og_slice_of(bytes.data, bytes.size));
    }
    og_buffer_free(&bytes);
    return large;
}

static void check_names_each_damaged_file(void **state) {
    (void)state;
    file_write_rows("in", 20000);
    assert_int_equal(run("load", "db", "in").status, 0);
    assert_int_equal(run("load", "db", "in", "--space", "second").status, 0);
    assert_prints(run("check", "db"), "db: ok\n");

    glob_t files;
    require(glob("db/*.run", 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (damage_if_large(files.gl_pathv[i]))
            assert_contains(run("check", "db").out, files.gl_pathv[i]);
    }
    globfree(&files);
    const outcome checked = run("check", "db");
    assert_int_equal(checked.status, 3);
    assert_contains(checked.err, "2 damaged files");
    assert_int_equal(run("scan", "db").status, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(stat_gives_its_figures_as_json),
        scratch_test(stat_counts_neither_overwritten_nor_deleted_rows),
        scratch_test(stat_lists_the_spaces),
        scratch_test(check_names_each_damaged_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
