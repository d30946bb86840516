/* SIGKILL, again and again, in each phase of a writer's life. The writer takes numbered steps, each
 * of which records its number, so all that the store should hold follows from the last one kept. */
#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

#define ROWS 20000
#define STEP_KEY KEY(ROWS)
#define COMMIT_ROWS 150
#define LOAD_ROWS 15000 /* more than one sort holds */
#define ERASED_ROWS 40
#define STEPS_PER_CYCLE 48
#define KILLS_PER_PHASE 8

typedef enum phase {
    RECOVERING,
    COMMITTING,
    FLUSHING,
    LOADING,
    MERGING,
    CLOSING,
    PHASE_COUNT
} phase;

/* Shared with the writer, and so left behind by it. */
static struct diary {
    _Atomic uint64_t acknowledged;
    _Atomic(phase) current;
    _Atomic uint64_t began_ns, last_ns[PHASE_COUNT];
} * diary;

static bool no_sync;
static phase target;
static test_random dice;
static uint64_t steps_kept;
static uint64_t editions[ROWS]; /* the step that last wrote each row, or 0 if it is absent */

/* ---- The steps, which count from 1 ---- */

static bool is_load(uint64_t step) {
    return step % STEPS_PER_CYCLE == STEPS_PER_CYCLE / 2;
}

static uint64_t rows_of(uint64_t step) {
    return is_load(step) ? LOAD_ROWS : COMMIT_ROWS;
}

static uint64_t row_of(uint64_t step, uint64_t position) {
    return shuffled(step * COMMIT_ROWS + position, ROWS);
}

static uint64_t first_erased_by(uint64_t step) {
    return shuffled(step, ROWS - ERASED_ROWS);
}

static void commit(uint64_t step) {
    og_txn *txn = begin(OG_WRITE);
    const uint64_t erased = first_erased_by(step);
    assert_ok(og_delete_range(space, txn, KEY(erased), KEY(erased + ERASED_ROWS)));
    for (uint64_t i = 0; i < rows_of(step); i++)
        assert_ok(og_put(space, txn, KEY(row_of(step, i)), VALUE(row_of(step, i), step)));
    assert_ok(og_put(space, txn, STEP_KEY, KEY(step)));
    assert_ok(og_txn_commit(txn));
}

static void load(uint64_t step) {
    og_bulk *bulk = begin_bulk();
    for (uint64_t i = 0; i < rows_of(step); i++)
        assert_ok(og_bulk_put(bulk, KEY(row_of(step, i)), VALUE(row_of(step, i), step)));
    assert_ok(og_bulk_put(bulk, STEP_KEY, KEY(step)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

static void model(uint64_t step) {
    if (!is_load(step))
        memset(&editions[first_erased_by(step)], 0, ERASED_ROWS * sizeof *editions);
    for (uint64_t i = 0; i < rows_of(step); i++)
        editions[row_of(step, i)] = step;
}

static uint64_t last_step_in_store(void) {
    const og_status status = og_get(space, NULL, STEP_KEY, &got);
    if (status == OG_NOT_FOUND)
        return 0;
    assert_ok(status);
    return og_load_be64(got.data);
}

/* ---- The writer ---- */

/* A timer sends the signal, since a parent on a busy machine would miss the short phases. */
static void be_killed_within(uint64_t span_ns) {
    const uint64_t delay_ns = 1 + test_random_below(&dice, span_ns);
    const struct itimerspec when = {
        .it_value = {(time_t)(delay_ns / 1000000000), (long)(delay_ns % 1000000000)}};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    timer_t timer;
    require(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    require(timer_settime(timer, 0, &when, NULL) == 0);
}

static void enter(phase next) {
    struct timespec now;
    require(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    const uint64_t now_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    if (diary->began_ns != 0)
        diary->last_ns[diary->current] = now_ns - diary->began_ns;
    diary->began_ns = now_ns;
    diary->current = next;
    if (next == target && diary->last_ns[next] > 0) {
        be_killed_within(diary->last_ns[next]);
        target = PHASE_COUNT;
    }
}

static void recover(void) {
    enter(RECOVERING);
    store_open(OPTIONS(.memory_bytes = OG_MIN_MEMORY_BYTES, .no_sync = no_sync));
}

static void tidy_up_before(uint64_t step) {
    if (step % STEPS_PER_CYCLE == STEPS_PER_CYCLE / 4) {
        enter(FLUSHING);
        assert_ok(og_flush(db));
    } else if (is_load(step - 1)) {
        enter(MERGING);
        assert_ok(og_compact(db));
    } else if (step % STEPS_PER_CYCLE == 0) {
        enter(CLOSING);
        store_close();
        recover();
    }
}

static void write_until_killed(void) {
    recover();
    assert_int_equal(last_step_in_store(), steps_kept);
    for (uint64_t step = steps_kept + 1;; step++) {
        if (step > steps_kept + 1)
            tidy_up_before(step);
        enter(is_load(step) ? LOADING : COMMITTING);
        (is_load(step) ? load : commit)(step);
        diary->acknowledged = step;
    }
}

/* ---- The judge. It only reads, so that each writer recovers from the one before. ---- */

static void assert_whole_steps_are_kept(void) {
    store_open(READER);
    const uint64_t last = last_step_in_store();
    assert_in_range(last, diary->acknowledged, diary->acknowledged + 1);
    while (steps_kept < last)
        model(++steps_kept);
    og_cursor *cursor = cursor_on(space, NULL);
    for (uint64_t number = 0; number < ROWS; number++) {
        if (editions[number] != 0) {
            assert_ok(og_cursor_next(cursor));
            assert_numbered_row(cursor, number, editions[number]);
        }
    }
    assert_ok(og_cursor_next(cursor));
    assert_row(cursor, STEP_KEY, KEY(last));
    og_cursor_close(cursor);
    assert_ok(og_check(db, NULL));
    store_close();
}

static void kill_a_writer(void) {
    diary->acknowledged = steps_kept;
    diary->began_ns = 0;
    int status = 0;
    require(waitpid(child_start(write_until_killed), &status, 0) > 0);
    require(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    (void)test_random_next(&dice); /* the writer threw a copy */
}

static void kill_writers(void) {
    store_close();
    diary = mmap(NULL, sizeof *diary, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(diary != MAP_FAILED);
    dice = test_random_new(no_sync);
    steps_kept = 0;
    memset(editions, 0, sizeof editions);

    uint64_t kills[PHASE_COUNT] = {0}, all_kills = 0;
    for (uint64_t round = 1; round <= KILLS_PER_PHASE * test_scale(); round++) {
        for (target = 0; target < PHASE_COUNT; target++) {
            for (; kills[target] < round; all_kills++) {
                kill_a_writer();
                kills[diary->current]++;
                assert_whole_steps_are_kept();
            }
        }
    }
    print_message("%zu kills in %zu steps\n", (size_t)all_kills, (size_t)steps_kept);
    require(munmap(diary, sizeof *diary) == 0);

    store_open(SMALL);
    assert_ok(og_compact(db));
    assert_int_equal(count_files("*.run"), stats_of(db).files); /* the dead left nothing behind */
}

static void a_kill_keeps_every_durable_commit_whole(void **state) {
    (void)state;
    no_sync = false;
    kill_writers();
}

static void a_kill_keeps_every_unsynced_commit_whole(void **state) {
    (void)state;
    no_sync = true;
    kill_writers();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(a_kill_keeps_every_durable_commit_whole),
        store_test(a_kill_keeps_every_unsynced_commit_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
