/* A store 100 times its budget. The tests share it, and each goes on from the one before. */
#include "tests/system/shaped_store.h"

#include <time.h>

#define STORE_BYTES (100 * (uint64_t)BUDGET_BYTES)
#define READ_ROWS 200000
#define OPENINGS 5
#define MAX_OPEN_NS 20000000

/* The manifest, and the 512 KiB that a close may leave in the log, whose replay reads a record
 * twice if it straddles two windows. Nothing here may grow with the runs. */
#define MAX_OPEN_REQUESTS 12
#define MAX_OPEN_BYTES ((64 + 2 * 512) * OG_KIB)

static void loading_stays_within_the_budget(void **state) {
    (void)state;
    shaped_open((row_shape){.key_bytes = 16, .value_bytes = 1000}, STORE_BYTES);
    const uint64_t loaded = shape.rows / 8 * 7;
    shaped_load(0, loaded);
    assert_footprint_after("a bulk load");
    shaped_commit(loaded, shape.rows);
    assert_footprint_after("commits");
    shaped_get(NULL, shape.rows - READ_ROWS / 4, shape.rows);
    assert_footprint_after("gets from many runs");
}

static void merging_stays_within_the_budget(void **state) {
    (void)state;
    assert_ok(og_compact(db));
    const og_stats stats = stats_of(db);
    require(stats.runs == 1 && stats.rows == shape.rows && stats.disk_bytes >= STORE_BYTES);
    assert_footprint_after("a full merge");
}

static void reading_stays_within_the_budget(void **state) {
    (void)state;
    assert_int_equal(shaped_scan(NULL), shape.rows);
    assert_footprint_after("a scan");
    shaped_get(NULL, 0, READ_ROWS);
    assert_footprint_after("gets");
}

static uint64_t processor_ns(void) {
    struct timespec now;
    require(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Time on the clock depends on what else the machine is doing, so this bounds its parts. */
static void opening_after_a_clean_close_does_little(void **state) {
    (void)state;
    shaped_commit(0, 500); /* about the most that a close leaves in the log */
    uint64_t least_ns = UINT64_MAX;
    for (int i = 0; i < OPENINGS; i++) {
        store_close();
        const uint64_t start_ns = processor_ns();
        store_open(BUDGETED);
        least_ns = og_min(least_ns, processor_ns() - start_ns);
        const og_stats stats = stats_of(db);
        require(stats.memtable_bytes > 0);
        assert_in_range(stats.read_requests, 1, MAX_OPEN_REQUESTS);
        assert_in_range(stats.read_bytes, 1, MAX_OPEN_BYTES);
        assert_int_equal(stats.written_bytes, 0);
        assert_in_range(stats.syncs, 0, 1);
    }
    print_message("opening took %.2f ms of processor time\n", (double)least_ns / 1e6);
    assert_in_range(least_ns, 1, MAX_OPEN_NS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_stays_within_the_budget),
        cmocka_unit_test(merging_stays_within_the_budget),
        cmocka_unit_test(reading_stays_within_the_budget),
        cmocka_unit_test(opening_after_a_clean_close_does_little),
    };
    return cmocka_run_group_tests(tests, scratch_enter, store_leave);
}
