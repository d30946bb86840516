/* One budget covers all that a handle holds. */
#include "tests/engine/behaviour/store.h"

#define ROWS 40000
#define SNAPSHOTS 24
#define ROWS_PER_SNAPSHOT 4000

static void assert_within_budget(void) {
    const og_stats stats = stats_of(db);
    assert_in_range(stats.memory_used_bytes, 1, stats.memory_budget_bytes);
}

static void writes_gets_and_scans_together_stay_within_the_budget(void **state) {
    (void)state;
    load_numbered(ROWS, 0);
    og_cursor *cursor = cursor_on(space, NULL);
    for (uint64_t step = 0; step < ROWS; step++) {
        const uint64_t number = shuffled(step, ROWS);
        assert_get(space, NULL, KEY(number), VALUE(number, 0));
        assert_ok(og_put(space, NULL, KEY(number), VALUE(number, 1)));
        assert_ok(og_cursor_next(cursor));
        if (step % 16 == 0)
            assert_within_budget();
    }
    og_cursor_close(cursor);
    require(stats_of(db).flushes > 2);
}

static void old_snapshots_do_not_hold_memtables_in_memory(void **state) {
    (void)state;
    og_txn *snapshots[SNAPSHOTS];
    for (uint64_t edition = 0; edition < SNAPSHOTS; edition++) {
        put_numbered(ROWS_PER_SNAPSHOT, edition);
        snapshots[edition] = begin(OG_READ);
    }
    assert_ok(og_flush(db));
    assert_within_budget();
    for (uint64_t edition = 0; edition < SNAPSHOTS; edition++) {
        assert_int_equal(count_numbered(space, snapshots[edition], edition), ROWS_PER_SNAPSHOT);
        assert_within_budget();
    }
    for (size_t i = 0; i < SNAPSHOTS; i++)
        og_txn_abort(snapshots[i]);
}

static void old_cursors_do_not_hold_memtables_in_memory(void **state) {
    (void)state;
    og_cursor *cursors[SNAPSHOTS];
    for (uint64_t edition = 0; edition < SNAPSHOTS; edition++) {
        put_numbered(ROWS_PER_SNAPSHOT, edition);
        cursors[edition] = cursor_on(space, NULL);
        assert_ok(og_cursor_first(cursors[edition]));
    }
    assert_ok(og_flush(db));
    assert_within_budget();
    for (uint64_t edition = 0; edition < SNAPSHOTS; edition++) {
        assert_ok(og_cursor_next(cursors[edition]));
        assert_numbered_row(cursors[edition], 1, edition);
        og_cursor_close(cursors[edition]);
    }
}

static void a_large_budget_is_taken_only_as_needed(void **state) {
    (void)state;
    store_open(LARGE);
    put_numbered(100, 0);
    assert_ok(og_flush(db));
    assert_int_equal(count_numbered(space, NULL, 0), 100);
    assert_in_range(stats_of(db).memory_used_bytes, 1, 8 * OG_MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(writes_gets_and_scans_together_stay_within_the_budget),
        store_test(old_snapshots_do_not_hold_memtables_in_memory),
        store_test(old_cursors_do_not_hold_memtables_in_memory),
        bare_test(a_large_budget_is_taken_only_as_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
