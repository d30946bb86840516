/* Cuts the power, or kills the process, at every operation of seeded workloads. OGIVE_TEST_CUTS
 * sets the number of cuts for each test. */
#include "tests/simulation/scheduler.h"
#include "tests/simulation/survivor.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCRIPT_STEPS 48

static uint64_t cut_count;

static uint64_t cuts_wanted(void) {
    const char *wanted = getenv("OGIVE_TEST_CUTS");
    return wanted ? strtoull(wanted, NULL, 10) : 2500 / SIM_STRIDE;
}

static sim_workload *run_random_script(test_random *random, bool no_sync) {
    static const char steps[] = "ppppppppppppppPPPPPPLLLLddnnbaAkKvsffciooB";
    sim_workload *work = sim_workload_new(test_random_next(random), no_sync);
    assert_ok(sim_workload_step(work, STEP_OPEN));
    for (size_t i = 0; i < SCRIPT_STEPS; i++)
        assert_ok(sim_workload_step(work, steps[test_random_below(random, sizeof steps - 1)]));
    assert_ok(sim_workload_run(work, "rx"));
    return work;
}

static sim_workload *survive(const sim_workload *work, sim_crash crash, const char *script) {
    sim_workload *survivor = NULL;
    if (sim_survive(work, crash, script, &survivor) != OG_OK)
        fail_msg("cut %" PRIu64 ", a %s at %" PRIu64 " of %" PRIu64 ": %s", cut_count,
                 crash.is_kill ? "kill" : "power cut", crash.time, work->disk->clock, og_error());
    cut_count += !crash.is_kill;
    return survivor;
}

static void cut_everywhere(const sim_workload *work, test_random *random) {
    for (uint64_t time = 0; time <= work->disk->clock; time += SIM_STRIDE)
        sim_workload_free(survive(work, (sim_crash){time, .seed = test_random_next(random)}, "p"));
}

/* Crashes here and there, and then cuts the power throughout the recovery and what follows it. */
static void crash_twice(const sim_workload *work, test_random *random, bool is_kill) {
    static const char *const scripts[] = {"p", "pp", "ps", "pf", "PPp", "b"};
    for (uint64_t time = test_random_below(random, 40); time <= work->disk->clock;
         time += 1 + test_random_below(random, 40)) {
        const sim_crash first = {time, is_kill, .seed = test_random_next(random)};
        sim_workload *survivor = survive(work, first, scripts[test_random_below(random, 6)]);
        cut_everywhere(survivor, random);
        sim_workload_free(survivor);
    }
}

static void cut_in_recovery(const sim_workload *work, test_random *random) {
    crash_twice(work, random, false);
}

static void kill_and_cut(const sim_workload *work, test_random *random) {
    for (uint64_t time = 0; time <= work->disk->clock; time += SIM_STRIDE)
        sim_workload_free(survive(work, (sim_crash){time, true, .seed = time}, ""));
    crash_twice(work, random, true);
}

/* `no_sync` is 0 or 1, or 2 for both in turn. */
static void explore(uint64_t salt, int no_sync,
                    void (*crash)(const sim_workload *work, test_random *random)) {
    test_random random = test_random_new(salt);
    cut_count = 0;
    for (int round = 0; cut_count < cuts_wanted() || round < 2; round++) {
        sim_workload *work = run_random_script(&random, no_sync == 2 ? round % 2 : no_sync);
        crash(work, &random);
        sim_workload_free(work);
    }
    print_message("%" PRIu64 " power cuts\n", cut_count);
}

static void every_durable_commit_outlives_a_power_cut(void **state) {
    (void)state;
    explore(1, 0, cut_everywhere);
}

static void unsynced_commits_are_lost_only_whole_and_from_the_end(void **state) {
    (void)state;
    explore(2, 1, cut_everywhere);
}

static void a_power_cut_during_recovery_loses_nothing_more(void **state) {
    (void)state;
    explore(3, 2, cut_in_recovery);
}

static void a_kill_loses_nothing_and_what_is_recovered_outlives_a_power_cut(void **state) {
    (void)state;
    explore(4, 2, kill_and_cut);
}

static void a_merge_that_threads_share_outlives_a_power_cut(void **state) {
    (void)state;
    test_random random = test_random_new(5);
    sim_workload *work = sim_workload_new(test_random_next(&random), true);
    work->options.memory_bytes = SIM_LARGE_BUDGET_BYTES;
    assert_ok(sim_workload_run(work, "oBfPPPdPPPfBPPdPcrx"));
    assert_true(scheduler_most_threads() > 4); /* ours, and the store's own three */
    cut_everywhere(work, &random);
    sim_workload_free(work);
}

static void logs_that_become_value_files_and_their_emptying_outlive_a_power_cut(void **state) {
    (void)state;
    test_random random = test_random_new(6);
    for (int no_sync = 0; no_sync < 2; no_sync++) {
        sim_workload *work = sim_workload_new(test_random_next(&random), no_sync);
        assert_ok(sim_workload_run(work, "oLLLLLLLKLLLLLLLLLoLLdLLcrx"));
        cut_everywhere(work, &random);
        crash_twice(work, &random, true);
        sim_workload_free(work);
    }
}

static uint64_t history_checksum(uint64_t seed) {
    test_random random = {seed};
    sim_workload *work = run_random_script(&random, true);
    uint64_t checksum = 0;
    for (size_t i = 0; i < work->disk->node_count; i++) {
        sim_node *node = work->disk->nodes[i];
        for (size_t change = 0; change < node->change_count; change++)
            checksum = checksum * 31 + node->changes[change].time;
        checksum += sim_value_checksum(og_slice_of(sim_node_bytes(node), node->size));
    }
    sim_workload_free(work);
    return checksum;
}

/* In a process of its own, since a thread keeps some habits from one store to the next. */
static uint64_t history_checksum_apart(uint64_t seed) {
    int ends[2];
    uint64_t checksum = 0;
    require(pipe(ends) == 0);
    const pid_t child = fork();
    if (child == 0) {
        checksum = history_checksum(seed);
        _exit(write(ends[1], &checksum, sizeof checksum) < 0);
    }
    close(ends[1]);
    assert_int_equal(read(ends[0], &checksum, sizeof checksum), sizeof checksum);
    close(ends[0]);
    assert_int_equal(waitpid(child, NULL, 0), child);
    return checksum;
}

static void a_seed_repeats_every_operation_and_every_byte(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++)
        assert_int_equal(history_checksum_apart(seed), history_checksum_apart(seed));
    assert_int_not_equal(history_checksum_apart(0), history_checksum_apart(1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_repeats_every_operation_and_every_byte),
        cmocka_unit_test(every_durable_commit_outlives_a_power_cut),
        cmocka_unit_test(unsynced_commits_are_lost_only_whole_and_from_the_end),
        cmocka_unit_test(a_merge_that_threads_share_outlives_a_power_cut),
        cmocka_unit_test(logs_that_become_value_files_and_their_emptying_outlive_a_power_cut),
        cmocka_unit_test(a_power_cut_during_recovery_loses_nothing_more),
        cmocka_unit_test(a_kill_loses_nothing_and_what_is_recovered_outlives_a_power_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
