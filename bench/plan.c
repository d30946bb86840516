#include "bench/plan.h"

#include "bench/fail.h"
#include "bench/scratch.h"
#include "bench/turns/command.h"

#include <sys/param.h>

/* Estimates of disk room, in multiples of the data and its rows' overhead. */
#define ROW_OVERHEAD_BYTES 4
#define ROOM_PER_STORE 1.5
#define ROOM_PER_WRITTEN_STORE 2.0
#define ROOM_TO_MERGE 1.0
#define ROOM_FOR_COMMANDS 8.0 /* the text twice, in hex, and two stores */
#define LOG_BYTES_PER_STORE 2e8

static bool runs(const bench_options *options, size_t rows, size_t index) {
    bench_setting setting = bench_workloads[index].setting;
    if (!options->selected[index] || setting == BENCH_EMPTY || setting == BENCH_GROWING)
        return options->selected[index];
    return bench_scale_of(rows) != (bench_setting_is_cold(setting) ? BENCH_SMALL : BENCH_LARGE);
}

/* Whether a workload that runs relies on this one, to fill its store or to check it. */
static bool is_needed(const bench_options *options, size_t rows, size_t index) {
    for (size_t other = 0; other < BENCH_WORKLOAD_COUNT; other++) {
        bench_setting setting = bench_workloads[other].setting;
        if (runs(options, rows, other) &&
            (index == BENCH_LOAD
                 ? !bench_setting_has_own_store(setting)
                 : setting == BENCH_COMMAND && bench_workloads[index].setting == setting))
            return true;
    }
    return false;
}

size_t bench_plan_rounds(const bench_options *options, size_t rows, size_t index) {
    bench_setting setting = bench_workloads[index].setting;
    if (!runs(options, rows, index))
        return is_needed(options, rows, index);
    if (setting == BENCH_GROWING)
        return 1;
    return bench_setting_writes(setting) || setting == BENCH_COMMAND ? options->write_rounds
                                                                     : options->read_rounds;
}

static double room_for(const bench_workload *workload, double stores) {
    if (workload->setting == BENCH_COMMAND)
        return ROOM_FOR_COMMANDS;
    if (workload->setting == BENCH_GROWING)
        return ROOM_PER_STORE + ROOM_TO_MERGE;
    if (workload->setting != BENCH_EMPTY && bench_setting_writes(workload->setting))
        return (stores + 1) * ROOM_PER_WRITTEN_STORE + ROOM_TO_MERGE; /* one may be copied */
    return stores * ROOM_PER_STORE + ROOM_TO_MERGE;
}

void bench_plan_check(const bench_options *options, size_t rows, uint64_t data_bytes) {
    double stores = (double)options->engine_count, room = 0;
    for (size_t index = 0; index < BENCH_WORKLOAD_COUNT; index++) {
        const bench_workload *workload = &bench_workloads[index];
        if (bench_plan_rounds(options, rows, index) == 0)
            continue;
        room = MAX(room, room_for(workload, stores));
        if ((bench_setting_is_cold(workload->setting) || workload->setting == BENCH_GROWING) &&
            bench_scratch_is_in_memory())
            bench_refuse(
                "%s is in memory, where no read is cold; give --scratch a folder on a disk",
                options->scratch_parent);
        if (workload->turn == BENCH_TURN_COMMAND_LOAD)
            bench_command_require(options);
    }
    if (room == 0)
        bench_refuse("none of these workloads runs on %zu rows: the smallest stores are measured "
                     "only warm, and the largest only cold",
                     rows);
    double needed_bytes =
        room * (double)(data_bytes + ROW_OVERHEAD_BYTES * rows) + stores * LOG_BYTES_PER_STORE;
    double free_bytes = (double)bench_scratch_free_bytes();
    if (needed_bytes > free_bytes)
        bench_refuse("this run needs about %.1f GB in %s, which has %.1f GB free; give fewer "
                     "--rows or --engines, or another --scratch",
                     needed_bytes / 1e9, options->scratch_parent, free_bytes / 1e9);
}
