/* A storm of signals whose handler does not restart system calls. */
#include "tests/system/denial.h"
#include "tests/system/workout.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

/* Shorter than a batch of direct reads, yet long enough for a slow machine to do some work. */
#define SIGNAL_INTERVAL_US 100
#define MIN_SIGNALS 2000

static atomic_int signals, signals_to_other_threads;
static bool is_direct;

static void count_signal(int number) {
    (void)number;
    signals++;
    signals_to_other_threads += gettid() != getpid();
}

static void work_in_a_storm(bool has_io_uring) {
    const struct timeval interval = {.tv_usec = SIGNAL_INTERVAL_US};
    require(sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL) == 0);
    require(setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL) == 0);
    require(usleep(999999) == -1 && errno == EINTR);

    test_random random = test_random_new(0);
    store_open(OPTIONS(.memory_bytes = OG_MIN_MEMORY_BYTES, .direct_io = is_direct));
    work_out();
    for (signals = 0; signals < MIN_SIGNALS;)
        read_every_way((numbered_rows){space, WORKOUT_ROWS, 1}, &random);
    assert_int_equal(stats_of(db).io_uring, has_io_uring);
    store_close();
    assert_int_equal(signals_to_other_threads, 0);
}

static void work_with_io_uring(void) {
    work_in_a_storm(true);
}

static void work_with_pread(void) {
    deny_call(SYS_io_uring_setup, EPERM);
    work_in_a_storm(false);
}

static void work_buffered_and_direct(void (*work)(void)) {
    for (int direct = 0; direct < 2; direct++) {
        is_direct = direct;
        child_run(work);
        assert_ok(og_destroy(STORE));
    }
}

static void signals_disturb_nothing_on_io_uring(void **state) {
    (void)state;
    if (!machine_has_io_uring())
        skip();
    work_buffered_and_direct(work_with_io_uring);
}

static void signals_disturb_nothing_on_pread(void **state) {
    (void)state;
    work_buffered_and_direct(work_with_pread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(signals_disturb_nothing_on_io_uring),
        bare_test(signals_disturb_nothing_on_pread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
