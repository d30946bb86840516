/* Awkward rows and awkward callers under a 32 MiB budget. Each case has a process of its own, and
 * so a peak of its own. */
#include "tests/system/shaped_store.h"

#include <pthread.h>

#define STORE_BYTES (2 * BUDGET_BYTES * test_scale())
#define ORDINARY ((row_shape){.key_bytes = 16, .value_bytes = 200})
#define THREADS 32
#define MAX_CURSORS 100000
#define SNAPSHOTS 8

static void live_a_life(row_shape wanted, uint64_t bytes) {
    shaped_open(wanted, bytes);
    shaped_load(0, shape.rows / 2);
    shaped_commit(shape.rows / 2, shape.rows);
    shaped_get(NULL, 0, og_min(shape.rows, 20000));
    assert_ok(og_compact(db));
    assert_int_equal(shaped_scan(NULL), shape.rows);
    assert_ok(og_check(db, NULL));
    assert_ok(og_backup(db, "backup", OG_LINK_FILES, NULL, NULL));
}

static void tiny_rows(void) {
    live_a_life((row_shape){.key_bytes = 8, .value_bytes = 8}, STORE_BYTES / 2);
}

static void the_longest_keys(void) {
    live_a_life((row_shape){.key_bytes = OG_MAX_KEY_BYTES, .value_bytes = 8}, STORE_BYTES);
}

static void large_values(void) {
    live_a_life((row_shape){.key_bytes = 16, .value_bytes = MAX_SHAPED_VALUE_BYTES}, STORE_BYTES);
}

static void compressed_rows(void) {
    live_a_life((row_shape){.key_bytes = 16, .value_bytes = 200, .compression = OG_COMPRESSION_LZ4},
                STORE_BYTES);
}

static void *write_and_read_a_share(void *context) {
    const uint64_t position = *(const uint64_t *)context, share = shape.rows / THREADS;
    const uint64_t first = position * share, end = first + share;
    (position % 4 == 0 ? shaped_load : shaped_commit)(first, end);
    shaped_get(NULL, first, first + share / 4);
    return NULL;
}

static void many_threads(void) {
    shaped_open(ORDINARY, 3 * STORE_BYTES);
    pthread_t threads[THREADS];
    uint64_t positions[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        positions[i] = i;
        require(pthread_create(&threads[i], NULL, write_and_read_a_share, &positions[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        require(pthread_join(threads[i], NULL) == 0);
}

static void cursors_until_they_are_refused(void) {
    static og_cursor *cursors[MAX_CURSORS];
    shaped_open(ORDINARY, STORE_BYTES);
    shaped_load(0, shape.rows);
    og_status status = OG_OK;
    size_t count = 0;
    for (; status == OG_OK && count < MAX_CURSORS; count++)
        if ((status = og_cursor_open(space, NULL, &cursors[count])) == OG_OK)
            status = og_cursor_seek(cursors[count], KEY(count * (UINT64_MAX / 10007)));
    assert_status(status, OG_TOO_BIG);
    assert_error_has("open cursors");
    require(count > 1000);
    shaped_commit(0, shape.rows / 2);
    shaped_get(NULL, 0, 1000);
    while (count > 0)
        og_cursor_close(cursors[--count]);
    assert_int_equal(shaped_scan(NULL), shape.rows);
}

static void the_largest_transactions(void) {
    shaped_open(ORDINARY, 2 * STORE_BYTES);
    og_txn *txn = begin(OG_WRITE);
    uint64_t most = 0;
    while (shaped_put(txn, most) == OG_OK)
        most++;
    assert_status(og_txn_commit(txn), OG_TOO_BIG);
    for (uint64_t first = 0, round = 0; first < shape.rows; round++) {
        const uint64_t end = first + most - round % 3 * most / 16;
        txn = begin(OG_WRITE);
        for (uint64_t step = first; step < end; step++)
            assert_ok(shaped_put(txn, step));
        shaped_get(txn, first / 2, first / 2 + 5000); /* so that it indexes its own writes */
        assert_ok(og_txn_commit(txn));
        first = end;
    }
}

static void old_snapshots(void) {
    shaped_open(ORDINARY, 2 * STORE_BYTES);
    const uint64_t share = shape.rows / SNAPSHOTS;
    og_txn *snapshots[SNAPSHOTS];
    for (uint64_t i = 0; i < SNAPSHOTS; i++) {
        shaped_commit(i * share, (i + 1) * share);
        snapshots[i] = begin(OG_READ);
    }
    assert_footprint_after("keeping them");
    for (uint64_t i = 0; i < SNAPSHOTS; i++)
        shaped_get(snapshots[i], (i + 1) * share - 20000, (i + 1) * share);
    assert_footprint_after("gets from them");
    for (uint64_t i = 0; i < SNAPSHOTS; i++)
        assert_int_equal(shaped_scan(snapshots[i]), (i + 1) * share);
    for (uint64_t i = 0; i < SNAPSHOTS; i++)
        og_txn_abort(snapshots[i]);
}

static void write_a_long_log(void) {
    shaped_open(ORDINARY, 2 * BUDGET_BYTES);
    store_open(LARGE);
    shaped_commit(0, shape.rows);
    assert_int_equal(stats_of(db).flushes, 0);
}

static void a_log_from_a_larger_budget(void) {
    child_run(write_a_long_log);
    shaped_open(ORDINARY, 2 * BUDGET_BYTES);
    assert_ok(og_flush(db));
    shaped_get(NULL, 0, 20000);
    assert_int_equal(shaped_scan(NULL), shape.rows);
}

typedef struct footprint_case {
    void (*work)(void);
} footprint_case;

static const footprint_case *current;

static void work_and_measure(void) {
    current->work();
    store_close();
    assert_footprint_after("all");
}

static void run_case(void **state) {
    current = *state;
    child_run(work_and_measure);
}

#define stay_within_the_budget(work)                                                               \
    {                                                                                              \
#work " stay within the budget", run_case, scratch_enter, store_leave, &(footprint_case) { \
            work                                                                                   \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        stay_within_the_budget(tiny_rows),
        stay_within_the_budget(the_longest_keys),
        stay_within_the_budget(large_values),
        stay_within_the_budget(compressed_rows),
        stay_within_the_budget(many_threads),
        stay_within_the_budget(cursors_until_they_are_refused),
        stay_within_the_budget(the_largest_transactions),
        stay_within_the_budget(old_snapshots),
        stay_within_the_budget(a_log_from_a_larger_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
