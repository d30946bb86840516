/* A kernel that refuses io_uring or direct I/O: everything works, and og_stat() says so. */
#include "tests/system/denial.h"
#include "tests/system/workout.h"

#include <errno.h>
#include <sys/syscall.h>

#define DIRECT OPTIONS(.memory_bytes = OG_MIN_MEMORY_BYTES, .no_sync = true, .direct_io = true)

static int denial;

static void work_without_setup(void) {
    deny_call(SYS_io_uring_setup, denial);
    store_open(SMALL);
    assert_false(stats_of(db).io_uring);
    work_out();
    assert_false(stats_of(db).io_uring);
    store_close();
}

static void all_works_when_io_uring_cannot_be_set_up(void **state) {
    (void)state;
    const int denials[] = {EPERM, ENOSYS, ENOMEM};
    for (size_t i = 0; i < sizeof denials / sizeof *denials; i++) {
        denial = denials[i];
        child_run(work_without_setup);
        assert_ok(og_destroy(STORE));
    }
}

static void work_without_entering(void) {
    deny_call(SYS_io_uring_enter, EPERM);
    store_open(SMALL);
    assert_false(stats_of(db).io_uring);
    work_out();
    store_close();
}

static void all_works_when_a_ring_can_be_set_up_but_not_entered(void **state) {
    (void)state;
    child_run(work_without_entering);
}

static void lose_io_uring_while_reading(void) {
    test_random random = test_random_new(0);
    store_open(DIRECT);
    const numbered_rows rows = {space, WORKOUT_ROWS, 0};
    read_in_a_batch(rows, &random);
    assert_int_equal(stats_of(db).io_uring, machine_has_io_uring());
    deny_call(SYS_io_uring_enter, denial);
    read_every_way(rows, &random);
    assert_false(stats_of(db).io_uring);
    store_close();
}

static void reads_go_on_when_a_ring_in_use_is_denied(void **state) {
    (void)state;
    load_numbered(WORKOUT_ROWS, 0);
    store_close();
    const int denials[] = {EPERM, ENOSYS, ENOMEM, EAGAIN};
    for (size_t i = 0; i < sizeof denials / sizeof *denials; i++) {
        denial = denials[i];
        child_run(lose_io_uring_while_reading);
    }
}

static void work_without_direct_io(void) {
    deny_direct_io();
    store_open(DIRECT);
    assert_false(stats_of(db).direct_io);
    store_open(DIRECT); /* so that a write is the first to be refused */
    work_out();
    store_open(DIRECT); /* and then a read */
    assert_int_equal(count_numbered(space, NULL, 1), WORKOUT_ROWS);
    assert_false(stats_of(db).direct_io);
    store_open(DIRECT);
    og_stats stats;
    assert_ok(og_space_stat(space, &stats, sizeof stats));
    assert_false(stats.direct_io);
    store_close();
}

static void all_works_where_direct_io_is_refused(void **state) {
    (void)state;
    child_run(work_without_direct_io);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(all_works_when_io_uring_cannot_be_set_up),
        bare_test(all_works_when_a_ring_can_be_set_up_but_not_entered),
        store_test(reads_go_on_when_a_ring_in_use_is_denied),
        bare_test(all_works_where_direct_io_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
