#include "bench/contestant.h"

#include "bench/scratch.h"

#include <ogive/ogive.h>

#include <sys/param.h>

#define LOAD_BUDGET_BYTES ((size_t)256 << 20)
#define WARM_BUDGET_PER_DATA_BYTE 3
#define DATA_BYTES_PER_COLD_BUDGET 10

size_t bench_budget_bytes(const bench_key_set *set, bench_setting setting) {
    if (setting == BENCH_DEFAULTS || setting == BENCH_CLOSED || setting == BENCH_COMMAND)
        return 0;
    if (setting == BENCH_EMPTY || setting == BENCH_CHURNING || setting == BENCH_GROWING)
        return LOAD_BUDGET_BYTES;
    size_t bytes = bench_setting_is_cold(setting) ? set->data_bytes / DATA_BYTES_PER_COLD_BUDGET
                                                  : set->data_bytes * WARM_BUDGET_PER_DATA_BYTE;
    return MAX(bytes, OG_MIN_MEMORY_BYTES);
}

void bench_contestant_open(bench_contestant *c, bench_setting setting) {
    const bench_key_set *set = c->client.set;
    bench_config config = {
        .defaults = setting == BENCH_DEFAULTS,
        .memory_bytes = bench_budget_bytes(set, setting),
        .cold = bench_setting_is_cold(setting) || setting == BENCH_GROWING,
        .writes = bench_setting_writes(setting),
        .durable = setting == BENCH_DURABLE,
        .in_order =
            (setting == BENCH_EMPTY || setting == BENCH_GROWING) && set->source->loads_in_order,
        .data_bytes = set->data_bytes,
    };
    c->client.store = c->client.adapter->open(c->client.folder, &config);
    c->setting = setting;
}

void bench_contestant_close(bench_contestant *c) {
    if (c->client.store)
        c->client.adapter->close(c->client.store);
    c->client.store = NULL;
}

void bench_contestant_settle(bench_contestant *c, bench_io start) {
    if (bench_io_since(start).written_bytes > 0)
        c->client.adapter->flush(c->client.store);
    c->results->written_by_reads_bytes += bench_io_since(start).written_bytes;
}

void bench_contestant_rest(bench_contestant *c) {
    bench_io start = bench_io_now();
    bench_contestant_close(c);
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

void bench_contestant_prepare(bench_contestant *c, bench_setting setting) {
    bool cold = bench_setting_is_cold(setting);
    if (cold)
        bench_folder_uncache(c->client.folder);
    bench_contestant_open(c, setting);
    if (!cold && setting != BENCH_DEFAULTS && setting != BENCH_CHURNING)
        (void)bench_full_scan.run(&c->client, 1);
    lead_in(c);
}
