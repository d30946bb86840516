/* Rounds that only read. */
#include "bench/meter.h"
#include "bench/turns/turn.h"

#include <sys/param.h>

#define MAX_PAGES_PER_PROBE 16 /* well above what a seek and its rows read, if they are small */

/* For an engine that caches all it reads: stops before the reads since `opened` pass the budget.
 * The kernel's count is consulted off the clock, between ever shorter stretches. */
static bench_timing time_within_budget(bench_contestant *c, const bench_operation *operation,
                                       double seconds, uint64_t max_steps, bench_io opened) {
    uint64_t budget_bytes = bench_budget_bytes(c->client.set, c->setting);
    uint64_t value_bytes = bench_value_bytes * (operation == &bench_seek ? BENCH_SEEK_ROWS : 1);
    uint64_t step_bytes = operation->keys_per_step *
                          MAX(2 * value_bytes, (uint64_t)MAX_PAGES_PER_PROBE * BENCH_PAGE_BYTES);
    bench_timing total = {0};
    while (total.seconds < seconds) {
        uint64_t left_bytes = budget_bytes - MIN(bench_io_since(opened).read_bytes, budget_bytes);
        uint64_t steps = MIN(left_bytes / step_bytes, max_steps);
        if (steps == 0 && total.operations > 0)
            break;
        steps = MAX(steps, 1);
        bench_timing part =
            bench_operation_time(operation, &c->client, seconds - total.seconds, steps);
        total.operations += part.operations;
        total.seconds += part.seconds;
        max_steps -= steps;
    }
    return total;
}

/* An open cold store is never asked for the same stretch of keys twice, or it would have cached the
 * pages that a filter's false positives or a Zipf tail made it read. */
static uint64_t step_limit(const bench_workload *workload, const bench_probes *probes,
                           size_t rounds) {
    if (!bench_setting_is_cold(workload->setting))
        return UINT64_MAX;
    uint64_t steps =
        (probes->keys.count - probes->warm_up_count) / workload->operation->keys_per_step;
    return workload->setting == BENCH_COLD_STEADY ? steps / rounds : steps;
}

void bench_turn_read(bench_contestant *c, const bench_turn *turn) {
    const bench_workload *workload = turn->workload;
    const bench_probes *probes = c->client.probes;
    bool cold = bench_setting_is_cold(workload->setting);
    bench_io turn_start = bench_io_now();
    if (!c->client.store)
        bench_contestant_prepare(c, workload->setting);
    if (turn->round == 0)
        (void)bench_get.run(&c->client, probes->warm_up_count);

    uint64_t max_steps = step_limit(workload, probes, turn->options->read_rounds);
    double seconds = turn->options->read_seconds;
    bench_io timed_start = bench_io_now();
    bench_timing timing =
        cold && c->client.adapter->lives_in_os_cache
            ? time_within_budget(c, workload->operation, seconds, max_steps, turn_start)
            : bench_operation_time(workload->operation, &c->client, seconds, max_steps);
    bench_io timed = bench_io_since(timed_start);
    bench_turn_record(c, turn, timing);
    if (cold)
        bench_samples_add(&c->results->pages[turn->index],
                          (double)timed.read_bytes / BENCH_PAGE_BYTES / (double)timing.operations);

    bench_contestant_settle(c, turn_start);
    if (workload->setting == BENCH_COLD)
        bench_contestant_rest(c);
}

void bench_turn_open(bench_contestant *c, const bench_turn *turn) {
    bench_turn_record(c, turn,
                      bench_operation_time(turn->workload->operation, &c->client,
                                           turn->options->read_seconds, UINT64_MAX));
}
