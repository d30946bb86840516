#include "bench/workloads.h"

#define SMALL_ROWS 10000
#define SMALL_BYTES 20000000
#define LARGE_ROWS 100000000

/* Writes come last, so that every read finds the store as the load left it. Neighbours with one
 * setting share an open store. */
const bench_workload bench_workloads[BENCH_WORKLOAD_COUNT] = {
    [BENCH_LOAD] = {"load", "load", "Load, in batches", BENCH_TURN_LOAD, BENCH_EMPTY,
                    BENCH_EVERY_ROW, NULL, .target_ratio = 3},

    {"warm-get", "warm", "Warm get", BENCH_TURN_READ, BENCH_WARM, BENCH_UNIFORM, &bench_get,
     .target_ratio = 2},
    {"warm-batch", "warm", "Warm get, 64 keys a call", BENCH_TURN_READ, BENCH_WARM, BENCH_UNIFORM,
     &bench_get_batch, .target_ratio = 4},
    {"warm-absent", "warm", "Warm get of an absent key", BENCH_TURN_READ, BENCH_WARM, BENCH_ABSENT,
     &bench_get_absent, .target_ratio = 2},
    {"warm-seek", "warm", "Warm seek and 100 rows", BENCH_TURN_READ, BENCH_WARM, BENCH_SEEKS,
     &bench_seek, .target_ratio = 2},
    {"warm-scan", "warm", "Warm full scan, rows", BENCH_TURN_READ, BENCH_WARM, BENCH_NO_KEYS,
     &bench_full_scan, .target_ratio = 2},
    {"reverse-scan", "more", "Warm reverse scan, rows", BENCH_TURN_READ, BENCH_WARM, BENCH_NO_KEYS,
     &bench_reverse_scan, .target_ratio = 1},
    {"floor", "more", "Warm floor of an absent key", BENCH_TURN_READ, BENCH_WARM, BENCH_FLOORS,
     &bench_floor, .target_ratio = 1},
    {"threads-get", "threads", "Warm get", BENCH_TURN_THREADS, BENCH_WARM, BENCH_UNIFORM,
     &bench_get, .target_ratio = 0},
    {"ycsb-c", "ycsb", "YCSB C: reads", BENCH_TURN_READ, BENCH_WARM, BENCH_YCSB_C, &bench_get,
     .target_ratio = 1},
    {"default-get", "warm", "Get with default options, second pass", BENCH_TURN_READ,
     BENCH_DEFAULTS, BENCH_PASS, &bench_get, .target_ratio = 2},

    {"cold-get", "cold", "Cold get", BENCH_TURN_READ, BENCH_COLD, BENCH_UNIFORM, &bench_get,
     .target_ratio = 0.95, .target_pages = 1},
    {"cold-batch", "cold", "Cold get, 64 keys a call", BENCH_TURN_READ, BENCH_COLD, BENCH_UNIFORM,
     &bench_get_batch, .target_ratio = 4.5, .target_device_share = 0.7},
    {"cold-zipf", "cold", "Cold get, Zipf", BENCH_TURN_READ, BENCH_COLD_STEADY, BENCH_ZIPF,
     &bench_get, .target_ratio = 2},
    {"cold-absent", "cold", "Cold get of an absent key", BENCH_TURN_READ, BENCH_COLD, BENCH_ABSENT,
     &bench_get_absent, .target_ratio = 2, .target_pages = 0.006},
    {"cold-seek", "cold", "Cold seek and 100 rows", BENCH_TURN_READ, BENCH_COLD, BENCH_SEEKS,
     &bench_seek, .target_ratio = 2},

    {"open-close", "more", "Open, one get and close", BENCH_TURN_OPEN, BENCH_CLOSED, BENCH_LEAD_IN,
     &bench_open_close, .target_ratio = 1},

    /* These work on copies of the store, so they too start from it as it was loaded. */
    {"ycsb-d", "ycsb", "YCSB D: latest reads, 5% inserts", BENCH_TURN_INSERT, BENCH_WRITING,
     BENCH_YCSB_D, &bench_script, .target_ratio = 1},
    {"ycsb-e", "ycsb", "YCSB E: scans, 5% inserts", BENCH_TURN_INSERT, BENCH_WRITING, BENCH_YCSB_E,
     &bench_script, .target_ratio = 1},
    {"delete", "more", "Delete, in batches", BENCH_TURN_DELETE, BENCH_CHURNING, BENCH_SHUFFLED,
     &bench_delete_batched, .target_ratio = 1},

    {"mixed", "write", "Half gets, half puts, Zipf, no_sync", BENCH_TURN_WRITE, BENCH_WRITING,
     BENCH_ZIPF, &bench_get_then_put, .target_ratio = 2},
    {"put", "write", "Put, a commit each, no_sync", BENCH_TURN_WRITE, BENCH_WRITING, BENCH_UNIFORM,
     &bench_put, .target_ratio = 2},
    {"durable-put", "write", "Put, a durable commit each", BENCH_TURN_WRITE, BENCH_DURABLE,
     BENCH_UNIFORM, &bench_put, .target_ratio = 0.95},
    {"threads-put", "threads", "Durable put", BENCH_TURN_THREADS, BENCH_DURABLE, BENCH_UNIFORM,
     &bench_put, .target_ratio = 0},
    {"ycsb-a", "ycsb", "YCSB A: 50% updates", BENCH_TURN_WRITE, BENCH_WRITING, BENCH_YCSB_A,
     &bench_script, .target_ratio = 1},
    {"ycsb-b", "ycsb", "YCSB B: 5% updates", BENCH_TURN_WRITE, BENCH_WRITING, BENCH_YCSB_B,
     &bench_script, .target_ratio = 1},
    {"ycsb-f", "ycsb", "YCSB F: 50% read-modify-writes", BENCH_TURN_WRITE, BENCH_WRITING,
     BENCH_YCSB_F, &bench_script, .target_ratio = 1},
    {"overwrite", "more", "Overwrite, in batches", BENCH_TURN_OVERWRITE, BENCH_CHURNING,
     BENCH_UNIFORM, &bench_put_batched, .target_ratio = 1},

    {"command-load", "command", "Command: load mdb text", BENCH_TURN_COMMAND_LOAD, BENCH_COMMAND,
     BENCH_NO_KEYS, NULL, .target_ratio = 3},
    {"command-dump", "command", "Command: dump mdb text", BENCH_TURN_COMMAND_DUMP, BENCH_COMMAND,
     BENCH_NO_KEYS, NULL, .target_ratio = 3},
    {"grow", "grow", "Growing store, rows", BENCH_TURN_GROW, BENCH_GROWING, BENCH_EVERY_ROW, NULL,
     .target_ratio = 1},
};

bool bench_workload_is_core(const bench_workload *workload) {
    static const char *const groups[] = {"load", "warm", "cold", "write"};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        if (strcmp(workload->group, groups[i]) == 0)
            return true;
    return false;
}

bench_scale bench_scale_of(size_t rows) {
    if (rows <= SMALL_ROWS && rows * bench_value_bytes <= SMALL_BYTES)
        return BENCH_SMALL;
    return rows < LARGE_ROWS ? BENCH_USUAL : BENCH_LARGE;
}
