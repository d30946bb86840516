/* The workloads and their targets, in the order they run. */
#ifndef OG_BENCH_WORKLOADS_H
#define OG_BENCH_WORKLOADS_H

#include "bench/operations.h"

#define BENCH_WORKLOAD_COUNT 15

/* The state that a store is put in before it is timed. */
typedef enum bench_setting {
    BENCH_EMPTY,       /* new, with 256 MiB */
    BENCH_WARM,        /* three times the data, read through once */
    BENCH_DEFAULTS,    /* the engine's own options */
    BENCH_COLD,        /* a tenth of the data and direct I/O, opened anew for each round */
    BENCH_COLD_STEADY, /* the same, but left open so that its cache settles */
    BENCH_WRITING,     /* warm, opened anew for each round */
    BENCH_DURABLE      /* the same, with every commit synced */
} bench_setting;

typedef struct bench_workload {
    const char *name, *group, *title;
    bench_setting setting;
    bench_pattern pattern;
    const bench_operation *operation;
    /* 0 for no target. */
    double target_ratio;        /* at least this many times the best peer */
    double target_pages;        /* at most, read per operation */
    double target_device_share; /* at least, of the device's rate with a batch in flight */
} bench_workload;

extern const bench_workload bench_workloads[BENCH_WORKLOAD_COUNT];

/* The one that fills the stores for all the others. */
#define BENCH_LOAD 0

static inline bool bench_setting_is_cold(bench_setting setting) {
    return setting == BENCH_COLD || setting == BENCH_COLD_STEADY;
}

static inline bool bench_setting_writes(bench_setting setting) {
    return setting == BENCH_EMPTY || setting == BENCH_WRITING || setting == BENCH_DURABLE;
}

#endif
