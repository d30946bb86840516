#include "bench/schedule.h"

#include "bench/contestant.h"
#include "bench/device.h"
#include "bench/scratch.h"

#include <stdio.h>
#include <stdlib.h>

/* Apart from the key sets' seeds, and followed by one for each workload. */
#define LEAD_IN_SEED 100

static size_t round_count(const bench_options *options, size_t index) {
    if (!options->selected[index])
        return index == BENCH_LOAD ? 1 : 0;
    return bench_setting_writes(bench_workloads[index].setting) ? options->write_rounds
                                                                : options->read_rounds;
}

/* A cache that settles would pass the budget, unless the engine can hold it there. */
static bool can_run(const bench_adapter *adapter, const bench_workload *workload) {
    return !(adapter->lives_in_os_cache && workload->setting == BENCH_COLD_STEADY);
}

static void run_workload(const bench_options *options, const bench_key_set *set, size_t index,
                         bench_contestant *contestants) {
    const bench_workload *workload = &bench_workloads[index];
    bench_probes probes = bench_probes_make(set, workload->pattern, LEAD_IN_SEED + 1 + index);
    for (size_t round = 0; round < round_count(options, index); round++) {
        for (size_t turn = 0; turn < options->engine_count; turn++) {
            /* Going first may help or hurt, so that place moves round. */
            bench_contestant *c = &contestants[(round + turn) % options->engine_count];
            if (!can_run(c->client.adapter, workload))
                continue;
            bench_contestant_take_turn(c, index, &probes, round, options);
            if (!options->quiet)
                (void)fprintf(stderr, "%s: %-11s round %zu  %-10s %10.1f thousand a second\n",
                              set->source->name, workload->name, round + 1, c->client.adapter->name,
                              c->results->rates[index].values[round] / 1000);
        }
    }
    bench_probes_free(&probes);
}

void bench_schedule_run(const bench_options *options, const bench_key_set *set,
                        bench_results *results) {
    bench_probes lead_in = bench_probes_make(set, BENCH_LEAD_IN, LEAD_IN_SEED);
    bench_contestant contestants[BENCH_MAX_ENGINES];
    size_t count = options->engine_count;
    for (size_t i = 0; i < count; i++)
        contestants[i] = (bench_contestant){
            .client = {.adapter = options->engines[i], .set = set},
            .folder = bench_scratch_path(options->engines[i]->name),
            .lead_in = &lead_in.keys,
            .results = &results->engines[i],
        };

    bool device_measured = false;
    for (size_t index = 0; index < BENCH_WORKLOAD_COUNT; index++) {
        if (round_count(options, index) == 0)
            continue;
        bench_setting setting = bench_workloads[index].setting;
        for (size_t i = 0; i < count; i++)
            if (contestants[i].setting != setting)
                bench_contestant_rest(&contestants[i]);
        /* A device's speed drifts, so it is measured just before the figures it is set against. */
        if (bench_setting_is_cold(setting) && !device_measured) {
            bench_device_measure(options, set->data_bytes, &results->device);
            device_measured = true;
        }
        run_workload(options, set, index, contestants);
    }

    for (size_t i = 0; i < count; i++) {
        bench_contestant_rest(&contestants[i]);
        bench_folder_remove(contestants[i].folder);
        free(contestants[i].folder);
    }
    bench_probes_free(&lead_in);
}
