#include "bench/contestant.h"

#include "bench/meter.h"
#include "bench/scratch.h"

#include <ogive/ogive.h>

#include <sys/param.h>

#define LOAD_BUDGET_BYTES ((size_t)256 << 20)
#define WARM_BUDGET_PER_DATA_BYTE 3
#define DATA_BYTES_PER_COLD_BUDGET 10
#define MAX_PAGES_PER_PROBE 16 /* well above what a seek and its rows read */

size_t bench_budget_bytes(const bench_key_set *set, bench_setting setting) {
    if (setting == BENCH_DEFAULTS)
        return 0;
    if (setting == BENCH_EMPTY)
        return LOAD_BUDGET_BYTES;
    size_t bytes = bench_setting_is_cold(setting) ? set->data_bytes / DATA_BYTES_PER_COLD_BUDGET
                                                  : set->data_bytes * WARM_BUDGET_PER_DATA_BYTE;
    return MAX(bytes, OG_MIN_MEMORY_BYTES);
}

static void open_store(bench_contestant *c, bench_setting setting) {
    const bench_key_set *set = c->client.set;
    bench_config config = {
        .defaults = setting == BENCH_DEFAULTS,
        .memory_bytes = bench_budget_bytes(set, setting),
        .cold = bench_setting_is_cold(setting),
        .writes = bench_setting_writes(setting),
        .durable = setting == BENCH_DURABLE,
        .in_order = setting == BENCH_EMPTY && set->source->loads_in_order,
        .data_bytes = set->data_bytes,
    };
    c->client.store = c->client.adapter->open(c->folder, &config);
    c->setting = setting;
}

static void close_store(bench_contestant *c) {
    if (c->client.store)
        c->client.adapter->close(c->client.store);
    c->client.store = NULL;
}

void bench_contestant_rest(bench_contestant *c) {
    bench_io start = bench_io_now();
    close_store(c);
    c->results->written_by_reads_bytes += bench_io_since(start).written_bytes;
}

/* Some engines read their indexes and filters as they open, and others at the first lookups. A few
 * untimed gets put both kinds on the same footing. */
static void lead_in(const bench_contestant *c) {
    bench_client client = c->client;
    client.keys = (bench_key_reader){.list = c->lead_in};
    (void)bench_get.run(&client, c->lead_in->count);
    bench_io_await_quiet();
}

static void prepare_store(bench_contestant *c, bench_setting setting) {
    bool cold = bench_setting_is_cold(setting);
    if (cold)
        bench_folder_uncache(c->folder);
    open_store(c, setting);
    if (!cold && setting != BENCH_DEFAULTS)
        (void)bench_full_scan.run(&c->client, 1);
    lead_in(c);
}

static void record_rate(bench_contestant *c, size_t index, bench_timing timing) {
    bench_samples_add(&c->results->rates[index], (double)timing.operations / timing.seconds);
}

static void record_sizes(bench_contestant *c) {
    bench_samples_add(&c->results->disk_bytes, (double)bench_folder_disk_bytes(c->folder));
    if (!c->client.adapter->sizes)
        return;
    open_store(c, BENCH_WARM);
    bench_structure_sizes sizes = c->client.adapter->sizes(c->client.store);
    close_store(c);
    if (sizes.index_bytes > 0)
        bench_samples_add(&c->results->index_bytes, (double)sizes.index_bytes);
    if (sizes.filter_bytes > 0)
        bench_samples_add(&c->results->filter_bytes, (double)sizes.filter_bytes);
}

static void load_turn(bench_contestant *c, size_t index) {
    bench_folder_renew(c->folder);
    bench_io io_start = bench_io_now();
    double start = bench_now_seconds();
    open_store(c, BENCH_EMPTY);
    uint64_t rows = bench_workloads[index].operation->run(&c->client, c->client.set->row_count);
    c->client.adapter->flush(c->client.store);
    close_store(c);
    record_rate(c, index, (bench_timing){rows, bench_now_seconds() - start});
    bench_samples_add(&c->results->written_bytes, (double)bench_io_since(io_start).written_bytes);
    record_sizes(c);
}

static void write_turn(bench_contestant *c, size_t index, const bench_probes *probes,
                       double seconds) {
    const bench_workload *workload = &bench_workloads[index];
    prepare_store(c, workload->setting);
    (void)bench_get.run(&c->client, probes->warm_up_count);
    double start = bench_now_seconds();
    bench_timing timing =
        bench_operation_time(workload->operation, &c->client, seconds, UINT64_MAX);
    c->client.adapter->flush(c->client.store);
    timing.seconds = bench_now_seconds() - start;
    close_store(c);
    record_rate(c, index, timing);
}

/* For an engine that caches all it reads: stops before the reads since `opened` pass the budget.
 * The kernel's count is consulted off the clock, between ever shorter stretches. */
static bench_timing time_within_budget(bench_contestant *c, const bench_operation *operation,
                                       double seconds, uint64_t max_steps, bench_io opened) {
    uint64_t budget_bytes = bench_budget_bytes(c->client.set, c->setting);
    uint64_t step_bytes =
        (uint64_t)operation->keys_per_step * MAX_PAGES_PER_PROBE * BENCH_PAGE_BYTES;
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

static void read_turn(bench_contestant *c, size_t index, const bench_probes *probes, size_t round,
                      const bench_options *options) {
    const bench_workload *workload = &bench_workloads[index];
    bool cold = bench_setting_is_cold(workload->setting);
    bench_io turn_start = bench_io_now();
    if (!c->client.store)
        prepare_store(c, workload->setting);
    if (round == 0)
        (void)bench_get.run(&c->client, probes->warm_up_count);

    uint64_t max_steps = step_limit(workload, probes, options->read_rounds);
    double seconds = options->read_seconds;
    bench_io timed_start = bench_io_now();
    bench_timing timing =
        cold && c->client.adapter->lives_in_os_cache
            ? time_within_budget(c, workload->operation, seconds, max_steps, turn_start)
            : bench_operation_time(workload->operation, &c->client, seconds, max_steps);
    bench_io timed = bench_io_since(timed_start);
    record_rate(c, index, timing);
    if (cold)
        bench_samples_add(&c->results->pages[index],
                          (double)timed.read_bytes / BENCH_PAGE_BYTES / (double)timing.operations);

    /* Reads may set off a merge, which must not run on into another engine's turn. */
    if (bench_io_since(turn_start).written_bytes > 0)
        c->client.adapter->flush(c->client.store);
    if (workload->setting == BENCH_COLD)
        close_store(c);
    c->results->written_by_reads_bytes += bench_io_since(turn_start).written_bytes;
}

void bench_contestant_take_turn(bench_contestant *c, size_t workload_index,
                                const bench_probes *probes, size_t round,
                                const bench_options *options) {
    bench_setting setting = bench_workloads[workload_index].setting;
    if (round == 0) {
        c->client.keys = (bench_key_reader){.list = &probes->keys};
        c->client.digests = probes->digests;
    }
    if (setting == BENCH_EMPTY)
        load_turn(c, workload_index);
    else if (bench_setting_writes(setting))
        write_turn(c, workload_index, probes, options->write_seconds);
    else
        read_turn(c, workload_index, probes, round, options);
}
