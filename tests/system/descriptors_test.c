/* A process that may open 64 files, and a store of hundreds. */
#include "tests/system/workout.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_DESCRIPTORS 64
#define PARTS 220
#define PART_ROWS 1250 /* enough for a file to be kept as it is, under the smallest budget */
#define ROWS ((uint64_t)PARTS * PART_ROWS)
#define READERS 4
#define CROWD 96
#define PAUSE_US 20000

typedef struct reader {
    numbered_rows rows;
    test_random random;
    pthread_t thread;
} reader;

static atomic_bool is_finished;

/* The tests share one store, and only the last changes it. */
static int make_many_files(void **state) {
    if (store_enter(state) != 0)
        return -1;
    for (uint64_t number = 0; number < ROWS;) {
        og_bulk *bulk = begin_bulk();
        for (const uint64_t end = number + PART_ROWS; number < end; number++)
            assert_ok(og_bulk_put(bulk, KEY(number), VALUE(number, 0)));
        assert_ok(og_bulk_commit(bulk, NULL, NULL));
    }
    store_close();
    return 0;
}

static void open_under_the_limit(const og_options *options) {
    require(count_files("*.run") >= 200);
    require(setrlimit(RLIMIT_NOFILE, &(struct rlimit){MAX_DESCRIPTORS, MAX_DESCRIPTORS}) == 0);
    store_open(options);
}

static void start_readers(reader *readers, size_t count, og_db *handle, void *(*read)(void *)) {
    test_random random = test_random_new(count);
    for (reader *each = readers; each < readers + count; each++) {
        *each = (reader){.rows = {og_main_space(handle), ROWS, 0},
                         .random = {test_random_next(&random)}};
        require(pthread_create(&each->thread, NULL, read, each) == 0);
    }
}

static void join_readers(const reader *readers, size_t count) {
    for (size_t i = 0; i < count; i++)
        require(pthread_join(readers[i].thread, NULL) == 0);
}

static void *read_once(void *context) {
    reader *self = context;
    read_singly(self->rows, &self->random);
    read_in_a_batch(self->rows, &self->random);
    return NULL;
}

/* Direct reads keep each thread waiting with a descriptor in hand. */
static void read_in_a_crowd(void) {
    open_under_the_limit(OPTIONS(.memory_bytes = 8 * OG_MIB, .read_only = true, .direct_io = true));
    reader readers[CROWD];
    start_readers(readers, CROWD, db, read_once);
    join_readers(readers, CROWD);
    store_close();
}

static void more_threads_may_read_than_there_are_descriptors(void **state) {
    (void)state;
    child_run(read_in_a_crowd);
}

static void *keep_reading(void *context) {
    reader *self = context;
    do {
        (void)read_once(self);
        read_by_cursor(self->rows, &self->random);
        (void)usleep(
            PAUSE_US); /* or the readers would leave a small machine no time for the rest */
    } while (!is_finished);
    return NULL;
}

static void do_everything_at_once(void) {
    open_under_the_limit(SMALL);
    og_db *follower = NULL;
    assert_ok(og_open(STORE, READER, &follower));
    reader readers[READERS];
    start_readers(readers, READERS - 1, db, keep_reading);
    start_readers(readers + READERS - 1, 1, follower, keep_reading);

    assert_ok(og_check(db, NULL));
    assert_int_equal(back_up_and_count("backup", 0), ROWS);
    for (uint64_t step = 0; step < ROWS / 10; step++) /* rows in every file, with the same values */
        assert_ok(og_put(space, NULL, KEY(shuffled(step, ROWS)), VALUE(shuffled(step, ROWS), 0)));
    assert_ok(og_refresh(follower));
    assert_ok(og_compact(db));
    assert_int_equal(stats_of(db).runs, 1);
    assert_int_equal(count_numbered(space, NULL, 0), ROWS);

    is_finished = true;
    join_readers(readers, READERS);
    assert_ok(og_close(follower));
    store_close();
}

static void two_handles_read_check_back_up_and_merge_hundreds_of_files(void **state) {
    (void)state;
    child_run(do_everything_at_once);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_threads_may_read_than_there_are_descriptors),
        cmocka_unit_test(two_handles_read_check_back_up_and_merge_hundreds_of_files),
    };
    return cmocka_run_group_tests(tests, make_many_files, store_leave);
}
