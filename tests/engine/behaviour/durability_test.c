/* What a commit promises: when it is synced, and what is left of it after a crash. */
#include "engine/open.h"
#include "pager/page.h"
#include "tests/engine/behaviour/outside.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define COMMITTERS 8
#define COMMITS_EACH 25

static void write_a_long_log(void) {
    store_open(LARGE);
    put_numbered(60000, 0);
    put_numbered(60000, 1);
    assert_int_equal(stats_of(db).flushes, 0);
}

static void a_log_from_a_large_budget_replays_under_the_smallest(void **state) {
    (void)state;
    child_run(write_a_long_log);
    require(largest_file("*.wal").size > 5 * OG_MIN_MEMORY_BYTES);
    const og_options *ways[] = {READER, SMALL, READER};
    for (size_t i = 0; i < 3; i++) {
        store_open(ways[i]);
        assert_int_equal(count_numbered(space, NULL, 1), 60000);
        assert_get(space, NULL, KEY(7), VALUE(7, 1));
        if (!ways[i]->read_only)
            assert_ok(og_flush(db));
        assert_in_range(stats_of(db).memory_used_bytes, 1, OG_MIN_MEMORY_BYTES);
    }
}

/* ---- A disk whose syncs are watched ---- */

static atomic_int writes, synced_writes, syncs, committers_waiting, committers_left;
static atomic_bool syncs_fail;
static void (*during_sync)(void);

static ssize_t watched_write(const og_file_ops *ops, int fd, const void *data, size_t size,
                             uint64_t offset) {
    writes++;
    return og_system_file_ops.write(ops, fd, data, size, offset);
}

static int watched_sync(const og_file_ops *ops, int fd) {
    syncs++;
    if (during_sync)
        during_sync();
    synced_writes = writes;
    return syncs_fail ? -EIO : og_system_file_ops.sync(ops, fd);
}

static void open_watched(const og_options *options) {
    static og_file_ops ops;
    ops = og_system_file_ops;
    ops.write = watched_write;
    ops.sync = watched_sync;
    during_sync = NULL;
    syncs_fail = false;
    assert_ok(og_open_with(&ops, STORE, options, &db));
    space = og_main_space(db);
    writes = synced_writes = syncs = 0;
}

static void a_durable_commit_is_synced_before_it_returns(void **state) {
    (void)state;
    open_watched(NULL);
    for (int i = 1; i <= 10; i++) {
        put_text(space, NULL, "a=1");
        require(writes >= i && synced_writes == writes && syncs == i);
    }
}

static void no_sync_leaves_syncing_to_sync_and_close(void **state) {
    (void)state;
    open_watched(SMALL);
    put_text(space, NULL, "a=1 b=2");
    assert_int_equal(syncs, 0);
    assert_ok(og_sync(db));
    require(syncs > 0 && synced_writes == writes);
    put_text(space, NULL, "c=3");
    require(synced_writes < writes);
    store_close();
    assert_int_equal(synced_writes, writes);
}

static void expect_only_the_first_commit(void) {
    og_db *reader = NULL;
    assert_ok(og_open(STORE, READER, &reader));
    assert_text(og_main_space(reader), NULL, "a=1");
    assert_ok(og_close(reader));
    assert_text(space, NULL, "a=1");
}

static void a_durable_commit_is_invisible_until_it_is_synced(void **state) {
    (void)state;
    open_watched(NULL);
    put_text(space, NULL, "a=1");
    during_sync = expect_only_the_first_commit;
    put_text(space, NULL, "b=2");
    during_sync = NULL;
    assert_int_equal(syncs, 2);
    assert_text(space, NULL, "a=1 b=2");
}

static void a_failed_sync_stops_writes_until_the_store_is_reopened(void **state) {
    (void)state;
    open_watched(NULL);
    put_text(space, NULL, "a=1");
    syncs_fail = true;
    assert_status(og_put(space, NULL, text("a"), text("1")), OG_IO);
    syncs_fail = false;
    assert_status(og_put(space, NULL, text("b"), text("2")), OG_IO);
    assert_status(og_sync(db), OG_IO);
    assert_text(space, NULL, "a=1");
    (void)og_close(db);
    db = NULL;
    assert_int_equal(syncs, 2);
    store_open(NULL);
    put_text(space, NULL, "c=3");
    assert_text(space, NULL, "a=1 c=3");
}

static atomic_int folder_syncs;

static int counted_folder_sync(const og_file_ops *ops, int folder) {
    folder_syncs++;
    return og_system_file_ops.sync_folder(ops, folder);
}

static void opening_syncs_the_folder_only_if_a_rename_may_be_unsynced(void **state) {
    (void)state;
    og_file_ops ops = og_system_file_ops;
    ops.sync_folder = counted_folder_sync;
    put_text(space, NULL, "a=1");
    for (int has_older_copy = 0; has_older_copy < 2; has_older_copy++) {
        store_close();
        if (has_older_copy)
            require(link(STORE "/000002.manifest", STORE "/000001.manifest") == 0);
        assert_ok(og_open_with(&ops, STORE, NULL, &db));
        assert_int_equal(folder_syncs, has_older_copy);
        assert_int_equal(count_files("0*.manifest"), 1);
    }
    store_close();
}

static void a_writer_restores_a_missing_copy_of_the_manifest(void **state) {
    (void)state;
    put_text(space, NULL, "a=1");
    store_close();
    require(unlink(STORE "/000002.manifest") == 0);
    store_open(SMALL);
    assert_ok(og_check(db, NULL));
}

/* ---- A reader that opens a crashed store while a new writer does ---- */

#define CRASHED_ROWS 20

static int reads_until_writer;

static void commit_until_zeros_are_laid(void) {
    store_open(NULL);
    for (uint64_t i = 0; i < CRASHED_ROWS; i++)
        assert_ok(og_put(space, NULL, KEY(i), VALUE(i, 0)));
}

/* The writer's failed sync leaves it where any durable writer is for a moment. */
static ssize_t read_beside_a_writer(const og_file_ops *ops, int fd, const struct iovec *parts,
                                    int part_count, uint64_t offset) {
    if (reads_until_writer-- == 0) {
        open_watched(NULL);
        syncs_fail = true;
        assert_status(og_put(space, NULL, KEY(CRASHED_ROWS), VALUE(CRASHED_ROWS, 0)), OG_IO);
    }
    return og_system_file_ops.read(ops, fd, parts, part_count, offset);
}

static void open_beside_a_writer(bool is_torn) {
    og_file_ops ops = og_system_file_ops;
    ops.read = read_beside_a_writer;
    reads_until_writer = 0;
    for (int reads = 0; reads_until_writer <= 0; reads++) {
        child_run(commit_until_zeros_are_laid);
        assert_int_equal(largest_file("*.wal").size % OG_PAGE_BYTES, 0);
        if (is_torn) {
            const store_file log = largest_file("*.wal");
            flip_bit(log.path, log.size - 2);
            require(truncate(log.path, (off_t)log.size - 1) == 0);
        }
        reads_until_writer = reads;
        og_db *reader = NULL;
        assert_ok(og_open_with(&ops, STORE, READER, &reader));
        assert_int_equal(count_numbered(og_main_space(reader), NULL, 0), CRASHED_ROWS);
        assert_ok(og_close(reader));
        (void)og_close(db);
        db = NULL;
        assert_ok(og_destroy(STORE));
    }
}

static void a_reader_misses_an_unsynced_commit_in_the_place_of_what_a_crash_left(void **state) {
    (void)state;
    open_beside_a_writer(false);
    open_beside_a_writer(true);
}

/* A sync lasts until every thread with work left is inside a commit, however slow the machine. */
static void await_the_other_committers(void) {
    do
        (void)usleep(200);
    while (committers_waiting < committers_left);
}

static void *commit_some(void *context) {
    const uint64_t first = *(const uint64_t *)context;
    for (uint64_t number = first; number < first + COMMITS_EACH; number++) {
        committers_waiting++;
        const og_status status = og_put(space, NULL, KEY(number), VALUE(number, 0));
        committers_waiting--;
        if (status != OG_OK)
            break;
    }
    committers_left--;
    return NULL;
}

static void concurrent_commits_share_syncs(void **state) {
    (void)state;
    open_watched(NULL);
    during_sync = await_the_other_committers;
    committers_left = COMMITTERS;
    pthread_t threads[COMMITTERS];
    uint64_t firsts[COMMITTERS];
    for (size_t i = 0; i < COMMITTERS; i++) {
        firsts[i] = i * COMMITS_EACH;
        require(pthread_create(&threads[i], NULL, commit_some, &firsts[i]) == 0);
    }
    for (size_t i = 0; i < COMMITTERS; i++)
        require(pthread_join(threads[i], NULL) == 0);
    assert_int_equal(count_numbered(space, NULL, 0), COMMITTERS * COMMITS_EACH);
    assert_in_range(syncs, COMMITS_EACH, COMMITTERS * COMMITS_EACH / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(a_log_from_a_large_budget_replays_under_the_smallest),
        bare_test(a_durable_commit_is_synced_before_it_returns),
        bare_test(no_sync_leaves_syncing_to_sync_and_close),
        bare_test(a_durable_commit_is_invisible_until_it_is_synced),
        bare_test(a_failed_sync_stops_writes_until_the_store_is_reopened),
        store_test(opening_syncs_the_folder_only_if_a_rename_may_be_unsynced),
        store_test(a_writer_restores_a_missing_copy_of_the_manifest),
        bare_test(a_reader_misses_an_unsynced_commit_in_the_place_of_what_a_crash_left),
        bare_test(concurrent_commits_share_syncs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
