/* Fails the Nth call of each kind, for every N. */
#include "tests/simulation/allocator.h"
#include "tests/simulation/scheduler.h"
#include "tests/simulation/survivor.h"
#include "tests/support/test.h"

#include <errno.h>
#include <inttypes.h>

/* The first has creation, commits, a log that fills, merges, a reopening with a replay, and links.
 * The second has a value too large for the log, an external sort, copies and a drop. The third,
 * under a large budget, has a log with zeros laid ahead and a merge that threads share. */
static const char *const scripts[] = {"onpPPPpdsopbfAKcpx", "opvBaknnpx", "opppppppppbPPPPPPPPcx",
                                      "oLLLLfLrcx"};

/* Without its files: the manifest and its copy, two logs, the lock and the reserve. */
#define FIXED_FILES 6

typedef struct trial {
    const char *script;
    sim_fault fault;
    og_status expected; /* of a call that it fails; OG_OK if none may */
    sim_workload *work;
    uint64_t failure_count;
} trial;

static void expect(const trial *test, bool condition, const char *what, char step) {
    if (!condition)
        fail_msg("failing call %" PRIu64 ", step '%c': %s: %s", test->fault.spared_count, step,
                 what, og_error());
}

static void take_step(trial *test, char step) {
    sim_workload *work = test->work;
    const sim_fault *fault = &work->disk->fault;
    if (!work->db && step != STEP_OPEN && step != STEP_CLOSE)
        take_step(test, STEP_OPEN);
    if (!work->db && step != STEP_OPEN)
        return;
    const bool was_struck = fault->strike_count > 0;
    const og_status status = sim_workload_step(work, step);
    expect(test, !work->has_lied, "a wrong answer", step);
    if (was_struck && fault->persists && fault->calls == SIM_WRITE && test->expected != OG_OK &&
        step == STEP_COMMIT)
        expect(test, status != OG_OK, "a commit succeeded with no way to write it", step);
    if (status == OG_OK)
        return;
    test->failure_count++;
    expect(test, fault->strike_count > 0, "a failure with no cause", step);
    expect(test, status == test->expected || (status == OG_IO && work->disk->is_in_doubt),
           og_status_name(status), step);
    const bool can_read =
        !fault->persists || !(fault->calls & (SIM_OPEN | SIM_READ | SIM_ALLOCATE));
    if (work->db && can_read)
        expect(test, sim_workload_step(work, STEP_READ) == OG_OK, "reads do not go on", step);
}

static void check_nothing_is_left_behind(const trial *test, sim_workload *work) {
    og_stats stats;
    expect(test, sim_workload_run(work, "ofi") == OG_OK, "no reopening", STEP_OPEN);
    assert_ok(og_stat(work->db, &stats, sizeof stats));
    const sim_node *folder = sim_node_find(work->disk->nodes[0], SIM_STORE);
    expect(test, folder->entry_count <= stats.files + FIXED_FILES, "stray files", STEP_OPEN);
    assert_ok(sim_workload_step(work, STEP_CLOSE));
}

/* False if the workload made fewer calls than the fault spares. */
static bool run_trial(trial *test, uint64_t seed, bool no_sync) {
    const int64_t held = allocator_held();
    sim_workload *work = test->work = sim_workload_new(seed, no_sync);
    if (test->script == scripts[2])
        work->options.memory_bytes = SIM_LARGE_BUDGET_BYTES;
    sim_fault *fault = &work->disk->fault;
    *fault = test->fault;
    allocator_obey(fault);
    for (const char *step = test->script; *step; step++)
        take_step(test, *step);
    allocator_obey(NULL);
    const bool has_struck = fault->strike_count > 0;
    fault->calls = 0;
    expect(test, allocator_held() == held, "memory leaked", STEP_CLOSE);
    expect(test, work->disk->open_count == 0, "descriptors leaked", STEP_CLOSE);
    expect(test, scheduler_thread_count() == 1, "threads leaked", STEP_CLOSE);

    const sim_crash now = {work->disk->clock, .seed = test->fault.spared_count};
    expect(test, sim_survives(work, now) == OG_OK, "a power cut then lost rows", STEP_CLOSE);
    check_nothing_is_left_behind(test, work);
    const sim_crash later = {work->opened_at, .seed = now.seed};
    expect(test, sim_survives(work, later) == OG_OK, "the reopening was not durable", STEP_OPEN);
    sim_workload_free(work);
    return has_struck;
}

static void fail_each(unsigned calls, int error, bool persists, og_status expected) {
    test_random random = test_random_new(calls + 100 * (uint64_t)error + persists);
    const uint64_t seed = test_random_next(&random);
    for (size_t i = 0; i < (persists ? 2 : 3); i++) {
        trial test = {scripts[i],
                      {.calls = calls, .error = error, .persists = persists},
                      .expected = expected};
        while (run_trial(&test, seed, i < 2 && (i == 0) == persists))
            test.fault.spared_count += SIM_STRIDE;
        print_message("%" PRIu64 " faults, %" PRIu64 " failed calls\n", test.fault.spared_count,
                      test.failure_count);
        assert_true(test.fault.spared_count > 20);
        assert_int_equal(test.failure_count > 0, expected != OG_OK);
    }
}

#define FAULT_TEST(name, calls, error, expected)                                                   \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        fail_each(calls, error, false, expected);                                                  \
        if ((error) != EINTR)                                                                      \
            fail_each(calls, error, true, expected);                                               \
    }

FAULT_TEST(a_failed_write_is_an_error_and_loses_nothing, SIM_WRITE, EIO, OG_IO)
FAULT_TEST(a_write_with_no_room_is_og_full, SIM_WRITE, ENOSPC, OG_FULL)
FAULT_TEST(a_failed_read_is_an_error_and_never_a_wrong_answer, SIM_READ, EIO, OG_IO)
FAULT_TEST(a_failed_sync_is_never_taken_for_done, SIM_SYNC, EIO, OG_IO)
FAULT_TEST(a_sync_with_no_room_is_a_failed_sync, SIM_SYNC, ENOSPC, OG_IO)
FAULT_TEST(running_out_of_descriptors_is_an_error, SIM_OPEN, EMFILE, OG_IO)
FAULT_TEST(a_failed_rename_link_or_delete_loses_nothing, SIM_NAME, EIO, OG_IO)
FAULT_TEST(a_failed_lock_or_size_loses_nothing, SIM_ASK, EIO, OG_IO)
FAULT_TEST(a_failed_allocation_is_an_error_and_leaks_nothing, SIM_ALLOCATE, ENOMEM, OG_NO_MEMORY)
FAULT_TEST(an_interrupted_call_goes_unnoticed, SIM_OPEN | SIM_READ | SIM_WRITE | SIM_SYNC, EINTR,
           OG_OK)

static void short_reads_and_writes_go_unnoticed(void **state) {
    (void)state;
    fail_each(SIM_READ | SIM_WRITE, SIM_SHORT, false, OG_OK);
}

static sim_workload *store_whose_runs_cannot_be_written(const char *script) {
    sim_workload *work = sim_workload_new(1, true);
    assert_ok(sim_workload_run(work, script));
    work->disk->fault = (sim_fault){SIM_WRITE, EIO, .persists = true, .only_name = ".run"};
    return work;
}

static void assert_blames_a_run_file(og_status status) {
    assert_status(status, OG_IO);
    assert_non_null(strstr(og_error(), ".run: cannot write: Input/output error"));
}

static void a_failed_flush_reaches_the_writer_and_ends_with_its_cause(void **state) {
    (void)state;
    sim_workload *work = store_whose_runs_cannot_be_written("o");
    assert_blames_a_run_file(sim_workload_run(work, "PPPPPPPPPPPP"));
    assert_blames_a_run_file(og_flush(work->db));
    work->disk->fault.calls = 0;
    assert_ok(sim_workload_run(work, "rPPPPor"));
    sim_workload_free(work);
}

static void a_failed_merge_reaches_the_caller(void **state) {
    (void)state;
    sim_workload *work = store_whose_runs_cannot_be_written("oPPfpfi");
    assert_blames_a_run_file(og_compact(work->db));
    assert_blames_a_run_file(sim_workload_run(work, "rx"));
    sim_workload_free(work);
}

static void after_a_failed_sync_of_the_log_writes_are_refused_until_a_reopening(void **state) {
    (void)state;
    sim_workload *work = sim_workload_new(1, false);
    assert_ok(sim_workload_run(work, "opp"));
    work->disk->fault = (sim_fault){SIM_SYNC, EIO, .only_name = ".wal"};
    for (const char *step = "ppsfbnx"; *step; step++) {
        assert_status(sim_workload_step(work, *step), OG_IO);
        assert_non_null(strstr(og_error(), "until it is opened again"));
    }
    assert_ok(sim_workload_run(work, "opx"));
    for (uint64_t seed = 0; seed < 32; seed++)
        assert_ok(sim_survives(work, (sim_crash){work->disk->clock, .seed = seed}));
    sim_workload_free(work);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_write_is_an_error_and_loses_nothing),
        cmocka_unit_test(a_write_with_no_room_is_og_full),
        cmocka_unit_test(a_failed_read_is_an_error_and_never_a_wrong_answer),
        cmocka_unit_test(a_failed_sync_is_never_taken_for_done),
        cmocka_unit_test(a_sync_with_no_room_is_a_failed_sync),
        cmocka_unit_test(running_out_of_descriptors_is_an_error),
        cmocka_unit_test(a_failed_rename_link_or_delete_loses_nothing),
        cmocka_unit_test(a_failed_lock_or_size_loses_nothing),
        cmocka_unit_test(a_failed_allocation_is_an_error_and_leaks_nothing),
        cmocka_unit_test(an_interrupted_call_goes_unnoticed),
        cmocka_unit_test(short_reads_and_writes_go_unnoticed),
        cmocka_unit_test(a_failed_flush_reaches_the_writer_and_ends_with_its_cause),
        cmocka_unit_test(a_failed_merge_reaches_the_caller),
        cmocka_unit_test(after_a_failed_sync_of_the_log_writes_are_refused_until_a_reopening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
