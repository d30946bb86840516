/* og_backup() and og_attach(). */
#include "tests/engine/behaviour/outside.h"

#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROWS 30000

/* The fewest links that any run file in the folder has. */
static nlink_t fewest_links(const char *pattern) {
    glob_t found;
    nlink_t fewest = UINT16_MAX;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat info;
        assert_int_equal(stat(found.gl_pathv[i], &info), 0);
        fewest = info.st_nlink < fewest ? info.st_nlink : fewest;
    }
    globfree(&found);
    return fewest;
}

static void replace_store_with(const char *folder) {
    store_close();
    assert_ok(og_destroy(STORE));
    assert_int_equal(rename(folder, STORE), 0);
    store_open(SMALL);
    assert_ok(og_check(db, NULL));
}

static void a_copy_shares_nothing_and_has_the_unflushed_rows(void **state) {
    (void)state;
    put_numbered(ROWS, 1);
    put_text(space_named("notes"), NULL, "a=1 b=2");
    og_db *reader = NULL;
    assert_ok(og_open(STORE, READER, &reader));
    assert_ok(og_backup(reader, "copy", OG_COPY_FILES, NULL, NULL));
    assert_ok(og_close(reader));
    put_numbered(ROWS, 2);
    assert_int_equal(fewest_links("copy/*.run"), 1);
    replace_store_with("copy");
    assert_int_equal(count_numbered(space, NULL, 1), ROWS);
    assert_text(space_named("notes"), NULL, "a=1 b=2");
}

static void a_linked_backup_outlives_the_files_that_it_shared(void **state) {
    (void)state;
    load_numbered(ROWS, 1);
    assert_ok(og_backup(db, "linked", OG_LINK_FILES, NULL, NULL));
    assert_int_equal(fewest_links("linked/*.run"), 2);
    put_numbered(ROWS, 2);
    assert_ok(og_compact(db));
    replace_store_with("linked");
    assert_int_equal(count_numbered(space, NULL, 1), ROWS);
}

static atomic_bool keeps_appending;

static void *append_rows(void *unused) {
    for (uint64_t i = ROWS; atomic_load(&keeps_appending); i++)
        assert_ok(og_put(space, NULL, KEY(i), VALUE(i, 1)));
    return unused;
}

static void a_backup_beside_a_writer_is_a_prefix_of_its_commits(void **state) {
    (void)state;
    put_numbered(ROWS, 1);
    pthread_t writer;
    atomic_store(&keeps_appending, true);
    assert_int_equal(pthread_create(&writer, NULL, append_rows, NULL), 0);
    const uint64_t flushes = stats_of(db).flushes;
    while (stats_of(db).flushes < flushes + 2)
        usleep(1000);
    const og_status status = og_backup(db, "copy", OG_COPY_FILES, NULL, NULL);
    atomic_store(&keeps_appending, false);
    pthread_join(writer, NULL);
    assert_ok(status);
    replace_store_with("copy");
    assert_true(count_numbered(space, NULL, 1) > ROWS);
}

static void a_backup_never_overwrites_and_a_failed_one_leaves_nothing(void **state) {
    (void)state;
    load_numbered(ROWS, 1);
    assert_status(og_backup(db, STORE, OG_COPY_FILES, NULL, NULL), OG_INVALID);
    assert_status(og_backup(db, ".", OG_COPY_FILES, NULL, NULL), OG_INVALID);
    assert_int_equal(count_numbered(space, NULL, 1), ROWS);
    flip_bit(largest_file("*.run").path, 5 * 4096);
    for (og_copy_mode mode = OG_COPY_FILES; mode <= OG_LINK_FILES; mode++) {
        assert_status(og_backup(db, "copy", mode, NULL, NULL), OG_CORRUPT);
        assert_error_has(STORE "/");
        assert_int_equal(access("copy", F_OK), -1);
    }
}

static void build_part(const char *folder, const char *name, uint64_t first, uint64_t end,
                       uint64_t edition) {
    og_bulk *bulk = NULL;
    assert_ok(og_bulk_begin_apart(folder, SMALL, &bulk));
    assert_ok(og_bulk_space(bulk, name, FORMAT(OG_KEYS_U64)));
    for (uint64_t i = first; i < end; i++)
        assert_ok(og_bulk_put(bulk, KEY(i), VALUE(i, edition)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

static void build_parts(void) {
    build_part("stale", "", 0, 100, 1);
    build_part("high", "", ROWS / 2, ROWS, 2);
    build_part("low", "", 0, ROWS / 2, 2);
    build_part("other", "other", 0, 10, 3);
}

static void parts_from_another_process_attach_in_one_commit_unwritten(void **state) {
    (void)state;
    child_run(build_parts);
    store_open(LARGE);
    put_numbered(50, 7);
    og_txn *before = begin(OG_READ);
    assert_ok(og_attach(db, (const char *[]){"stale", "high", "low", "other"}, 4, OG_LINK_FILES,
                        NULL, NULL));
    assert_true(stats_of(db).written_bytes < ROWS * VALUE_BYTES / 10);
    assert_int_equal(count_numbered(space, before, 7), 50);
    og_txn_abort(before);
    assert_ok(og_destroy("high"));
    store_open(SMALL);
    assert_int_equal(count_numbered(space, NULL, 2), ROWS);
    assert_int_equal(count_numbered(space_named("other"), NULL, 3), 10);
    assert_int_equal(og_space_key_format(space), OG_KEYS_U64);
}

static void a_bad_part_attaches_nothing(void **state) {
    (void)state;
    build_parts();
    og_db *part = NULL;
    assert_ok(og_open("stale", SMALL, &part));
    assert_ok(og_delete(og_main_space(part), NULL, KEY(3)));
    assert_ok(og_close(part));
    assert_status(og_attach(db, (const char *[]){"low", "stale"}, 2, OG_COPY_FILES, NULL, NULL),
                  OG_INVALID);
    assert_error_has("compact");
    assert_status(og_attach(db, (const char *[]){"low", "absent"}, 2, OG_COPY_FILES, NULL, NULL),
                  OG_NOT_FOUND);
    flip_bit("other/000001.run", 4096);
    assert_status(og_attach(db, (const char *[]){"low", "other"}, 2, OG_COPY_FILES, NULL, NULL),
                  OG_CORRUPT);
    assert_error_has("other/000001.run");
    assert_ok(og_space_create(db, "", FORMAT(OG_KEYS_TEXT), &space));
    assert_status(og_attach(db, (const char *[]){"low"}, 1, OG_COPY_FILES, NULL, NULL), OG_INVALID);
    assert_error_has("spell");
    assert_text(space, NULL, "");
    assert_int_equal(count_files("*.run"), 0);
}

static void a_part_that_is_abandoned_leaves_nothing_and_none_overwrites(void **state) {
    (void)state;
    og_bulk *bulk = NULL;
    assert_status(og_bulk_begin_apart(STORE, NULL, &bulk), OG_INVALID);
    assert_ok(og_bulk_begin_apart("part", SMALL, &bulk));
    for (uint64_t i = 0; i < ROWS; i++)
        assert_ok(og_bulk_put(bulk, KEY(i), VALUE(i, 1)));
    og_bulk_abort(bulk);
    assert_int_equal(access("part", F_OK), -1);
}

static void die_midway(void *context, uint64_t done, uint64_t total) {
    (void)context;
    if (2 * done > total)
        _exit(0);
}

static void back_up_and_die(void) {
    og_db *reader = NULL;
    assert_ok(og_open(STORE, READER, &reader));
    assert_ok(og_backup(reader, "copy", OG_COPY_FILES, die_midway, NULL));
}

static void a_backup_that_was_cut_short_never_opens(void **state) {
    (void)state;
    load_numbered(ROWS, 1);
    child_run(back_up_and_die);
    og_db *copy = NULL;
    assert_status(og_open("copy", NULL, &copy), OG_CORRUPT);
    assert_error_has("not finished");
    assert_status(og_backup(db, "copy", OG_COPY_FILES, NULL, NULL), OG_INVALID);
    assert_ok(og_destroy("copy"));
    assert_ok(og_backup(db, "copy", OG_COPY_FILES, NULL, NULL));
}

static void linked_files_are_synced_and_unspelt_keys_must_suit_numbers(void **state) {
    (void)state;
    build_parts();
    const og_stats before = stats_of(db);
    assert_ok(og_attach(db, (const char *[]){"low"}, 1, OG_LINK_FILES, NULL, NULL));
    const og_stats after = stats_of(db);
    assert_true(after.syncs - before.syncs >= after.files + 3); /* the manifest takes three */
    put_text(space_named("other"), NULL, "word=1");
    assert_status(og_attach(db, (const char *[]){"other"}, 1, OG_COPY_FILES, NULL, NULL),
                  OG_INVALID);
    assert_text(space_named("other"), NULL, "word=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(a_backup_that_was_cut_short_never_opens),
        store_test(linked_files_are_synced_and_unspelt_keys_must_suit_numbers),
        store_test(a_copy_shares_nothing_and_has_the_unflushed_rows),
        store_test(a_linked_backup_outlives_the_files_that_it_shared),
        store_test(a_backup_beside_a_writer_is_a_prefix_of_its_commits),
        store_test(a_backup_never_overwrites_and_a_failed_one_leaves_nothing),
        bare_test(parts_from_another_process_attach_in_one_commit_unwritten),
        store_test(a_bad_part_attaches_nothing),
        store_test(a_part_that_is_abandoned_leaves_nothing_and_none_overwrites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
