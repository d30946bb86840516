/* The simulation can fail: leave out any one sync, and some power cut shows it. That also shows
 * that the store makes no sync for nothing. */
#include "tests/simulation/survivor.h"
#include "tests/support/test.h"

#include <inttypes.h>

#define SEEDS 24
#define TICKS 48

static bool is_missed(const sim_workload *work, uint64_t sync_time, uint64_t seeds) {
    const uint64_t end = og_min(sync_time + TICKS, work->disk->clock);
    for (uint64_t seed = 0; seed < seeds; seed++) {
        for (uint64_t time = sync_time; time <= end; time++) {
            sim_crash crash = {time, .seed = seed << 32 | time, .omitted_sync = sync_time};
            if (sim_survives(work, crash) != OG_OK) {
                crash.omitted_sync = 0;
                assert_ok(sim_survives(work, crash));
                return true;
            }
        }
    }
    return false;
}

/* Of a node's syncs, the first after `time`; or 0. */
static uint64_t sync_after(const sim_node *node, uint64_t time) {
    for (size_t i = 0; i < node->change_count; i++)
        if (node->changes[i].kind == SIM_SYNCED && node->changes[i].time > time)
            return node->changes[i].time;
    return 0;
}

static void check_syncs(bool no_sync, const char *script) {
    sim_workload *work = sim_workload_new(1, no_sync);
    for (const char *step = script; *step; step++) {
        assert_ok(sim_workload_step(work, *step));
        assert_ok(sim_workload_step(work, STEP_IDLE)); /* else a merge's sync may do for another */
    }
    size_t count = 0;
    for (size_t i = 0; i < work->disk->node_count; i++) {
        const sim_node *node = work->disk->nodes[i];
        for (uint64_t time = 0; (time = sync_after(node, time)) != 0; count++)
            if (!is_missed(work, time, SEEDS))
                fail_msg("no cut showed the want of the sync of %s at %" PRIu64, node->name, time);
    }
    print_message("%zu syncs, each of them missed\n", count);
    assert_true(count > strlen(script));
    sim_workload_free(work);
}

static void each_sync_of_a_durable_store_is_missed(void **state) {
    (void)state;
    check_syncs(false, "oppnpfPdcpbkpAapvpnnPPPpx");
}

static void each_sync_of_a_no_sync_store_is_missed(void **state) {
    (void)state;
    check_syncs(true, "oppspnpfpPPPspnpbppfLLfx");
}

/* Recovery syncs what a killed writer may not have: the folder, and each of the two logs. */
static void each_sync_of_a_recovery_is_missed_after_some_kill(void **state) {
    (void)state;
    static const char *const names[] = {SIM_STORE, "000001.wal", "000002.wal"};
    sim_workload *killed = sim_workload_new(1, true);
    assert_ok(sim_workload_run(killed, "oppnPPPPppx"));
    for (size_t i = 0; i < 3; i++) {
        bool is_shown = false;
        for (uint64_t time = killed->disk->clock; !is_shown && time > 0; time--) {
            sim_workload *work = NULL;
            assert_ok(sim_survive(killed, (sim_crash){time, true, .seed = time}, "", &work));
            for (size_t node = 0; node < work->disk->node_count; node++) {
                const sim_node *synced = work->disk->nodes[node];
                const uint64_t sync_time = sync_after(synced, 0);
                if (strcmp(synced->name, names[i]) == 0 && sync_time > 0 &&
                    sync_time <= work->opened_at)
                    is_shown |= is_missed(work, sync_time, 1);
            }
            sim_workload_free(work);
        }
        if (!is_shown)
            fail_msg("no kill and cut showed the want of the sync of %s", names[i]);
    }
    sim_workload_free(killed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sync_of_a_durable_store_is_missed),
        cmocka_unit_test(each_sync_of_a_no_sync_store_is_missed),
        cmocka_unit_test(each_sync_of_a_recovery_is_missed_after_some_kill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
