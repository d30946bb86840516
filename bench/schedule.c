#include "bench/schedule.h"

#include "bench/device.h"
#include "bench/fail.h"
#include "bench/plan.h"
#include "bench/scratch.h"
#include "bench/turns/command.h"

#include <stdio.h>
#include <stdlib.h>

/* Apart from the key sets' seeds, and followed by one for each workload. */
#define LEAD_IN_SEED 100

static void (*const turns[])(bench_contestant *, const bench_turn *) = {
    [BENCH_TURN_LOAD] = bench_turn_load,
    [BENCH_TURN_READ] = bench_turn_read,
    [BENCH_TURN_WRITE] = bench_turn_write,
    [BENCH_TURN_INSERT] = bench_turn_insert,
    [BENCH_TURN_DELETE] = bench_turn_delete,
    [BENCH_TURN_OVERWRITE] = bench_turn_overwrite,
    [BENCH_TURN_OPEN] = bench_turn_open,
    [BENCH_TURN_THREADS] = bench_turn_threads,
    [BENCH_TURN_GROW] = bench_turn_grow,
    [BENCH_TURN_COMMAND_LOAD] = bench_turn_command_load,
    [BENCH_TURN_COMMAND_DUMP] = bench_turn_command_dump,
};

static bool can_run(const bench_adapter *adapter, const bench_workload *workload) {
    if (workload->setting == BENCH_COMMAND)
        return bench_command_exists(adapter);
    /* A cache that settles would pass the budget, unless the engine can hold it there. */
    return !(adapter->lives_in_os_cache && workload->setting == BENCH_COLD_STEADY);
}

static void run_workload(const bench_options *options, const bench_key_set *set, size_t index,
                         size_t rounds, bench_contestant *contestants) {
    const bench_workload *workload = &bench_workloads[index];
    bench_probes probes =
        bench_probes_make(set, workload->pattern, LEAD_IN_SEED + 1 + index, options->write_seconds);
    for (size_t i = 0; i < options->engine_count; i++) {
        contestants[i].client.probes = &probes;
        contestants[i].client.keys = (bench_key_reader){.list = &probes.keys};
    }
    for (size_t round = 0; round < rounds; round++) {
        for (size_t place = 0; place < options->engine_count; place++) {
            /* Going first may help or hurt, so that place moves round. */
            bench_contestant *c = &contestants[(round + place) % options->engine_count];
            if (!can_run(c->client.adapter, workload))
                continue;
            turns[workload->turn](c, &(bench_turn){options, workload, index, round});
            if (!options->quiet)
                (void)fprintf(stderr, "%s: %-12s round %zu  %-10s %10.2f thousand a second\n",
                              set->source->name, workload->name, round + 1, c->client.adapter->name,
                              c->results->rates[index].values[round] / 1000);
        }
    }
    bench_probes_free(&probes);
}

void bench_schedule_run(const bench_options *options, const bench_key_set *set,
                        bench_results *results) {
    bench_probes lead_in = bench_probes_make(set, BENCH_LEAD_IN, LEAD_IN_SEED, 0);
    uint8_t *values = bench_allocated(malloc(BENCH_COMMIT_BYTES));
    bench_contestant contestants[BENCH_MAX_ENGINES];
    char *folders[BENCH_MAX_ENGINES];
    size_t count = options->engine_count;
    for (size_t i = 0; i < count; i++) {
        folders[i] = bench_scratch_path(options->engines[i]->name);
        contestants[i] = (bench_contestant){
            .client = {.adapter = options->engines[i],
                       .set = set,
                       .folder = folders[i],
                       .values = values},
            .lead_in = &lead_in.keys,
            .results = &results->engines[i],
        };
    }

    bool device_measured = false;
    for (size_t index = 0; index < BENCH_WORKLOAD_COUNT; index++) {
        const bench_workload *workload = &bench_workloads[index];
        size_t rounds = bench_plan_rounds(options, set->row_count, index);
        if (rounds == 0)
            continue;
        for (size_t i = 0; i < count; i++) {
            if (contestants[i].setting != workload->setting)
                bench_contestant_rest(&contestants[i]);
            if (workload->turn == BENCH_TURN_COMMAND_LOAD || workload->turn == BENCH_TURN_GROW)
                bench_folder_remove(folders[i]);
        }
        /* A device's speed drifts, so it is measured just before the figures it is set against. */
        if (bench_setting_is_cold(workload->setting) && !device_measured) {
            bench_device_measure(options, set->data_bytes, &results->device);
            device_measured = true;
        }
        if (workload->turn == BENCH_TURN_COMMAND_LOAD)
            bench_command_begin(set);
        run_workload(options, set, index, rounds, contestants);
        if (workload->turn == BENCH_TURN_COMMAND_DUMP)
            bench_command_end();
        results->ran[index] = true;
    }

    for (size_t i = 0; i < count; i++) {
        bench_contestant_rest(&contestants[i]);
        bench_folder_remove(folders[i]);
        free(folders[i]);
    }
    free(values);
    bench_probes_free(&lead_in);
}
