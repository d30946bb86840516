#include "bench/workloads.h"

/* Writes come last, so that every read finds the store as the load left it. */
const bench_workload bench_workloads[BENCH_WORKLOAD_COUNT] = {
    [BENCH_LOAD] = {"load", "load", "Load, 1,000 rows a commit", BENCH_EMPTY, BENCH_EVERY_ROW,
                    &bench_put_batched, .target_ratio = 3},

    {"warm-get", "warm", "Warm get", BENCH_WARM, BENCH_UNIFORM, &bench_get, .target_ratio = 2},
    {"warm-batch", "warm", "Warm get, 64 keys a call", BENCH_WARM, BENCH_UNIFORM, &bench_get_batch,
     .target_ratio = 4},
    {"warm-absent", "warm", "Warm get of an absent key", BENCH_WARM, BENCH_ABSENT,
     &bench_get_absent, .target_ratio = 2},
    {"warm-seek", "warm", "Warm seek and 100 rows", BENCH_WARM, BENCH_SEEKS, &bench_seek,
     .target_ratio = 2},
    {"warm-scan", "warm", "Warm full scan, rows", BENCH_WARM, BENCH_NO_KEYS, &bench_full_scan,
     .target_ratio = 2},
    {"default-get", "warm", "Get with default options, second pass", BENCH_DEFAULTS, BENCH_PASS,
     &bench_get, .target_ratio = 2},

    {"cold-get", "cold", "Cold get", BENCH_COLD, BENCH_UNIFORM, &bench_get, .target_ratio = 0.95,
     .target_pages = 1},
    {"cold-batch", "cold", "Cold get, 64 keys a call", BENCH_COLD, BENCH_UNIFORM, &bench_get_batch,
     .target_ratio = 4.5, .target_device_share = 0.7},
    {"cold-zipf", "cold", "Cold get, Zipf", BENCH_COLD_STEADY, BENCH_ZIPF, &bench_get,
     .target_ratio = 2},
    {"cold-absent", "cold", "Cold get of an absent key", BENCH_COLD, BENCH_ABSENT,
     &bench_get_absent, .target_ratio = 2, .target_pages = 0.006},
    {"cold-seek", "cold", "Cold seek and 100 rows", BENCH_COLD, BENCH_SEEKS, &bench_seek,
     .target_ratio = 2},

    {"mixed", "write", "Half gets, half puts, Zipf, no_sync", BENCH_WRITING, BENCH_ZIPF,
     &bench_get_then_put, .target_ratio = 2},
    {"put", "write", "Put, a commit each, no_sync", BENCH_WRITING, BENCH_UNIFORM, &bench_put,
     .target_ratio = 2},
    {"durable-put", "write", "Put, a durable commit each", BENCH_DURABLE, BENCH_UNIFORM, &bench_put,
     .target_ratio = 0.95},
};
