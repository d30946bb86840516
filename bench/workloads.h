/* The workloads and their targets, in the order they run. */
#ifndef OG_BENCH_WORKLOADS_H
#define OG_BENCH_WORKLOADS_H

#include "bench/operations.h"

#define BENCH_WORKLOAD_COUNT 31

/* The state that a store is put in before it is timed. */
typedef enum bench_setting {
    BENCH_EMPTY,       /* new, with 256 MiB */
    BENCH_WARM,        /* three times the data, read through once */
    BENCH_DEFAULTS,    /* the engine's own options */
    BENCH_COLD,        /* a tenth of the data and direct I/O, opened anew for each round */
    BENCH_COLD_STEADY, /* the same, but left open so that its cache settles */
    BENCH_WRITING,     /* warm, opened anew for each round */
    BENCH_DURABLE,     /* the same, with every commit synced */
    BENCH_CHURNING,    /* opened anew with 256 MiB */
    BENCH_CLOSED,
    BENCH_GROWING, /* a store of its own: new, with 256 MiB and direct I/O */
    BENCH_COMMAND  /* a store of its own, which the engine's command-line tools make */
} bench_setting;

/* How a round is played; each is a function in turns/. */
typedef enum bench_turn_kind {
    BENCH_TURN_LOAD,
    BENCH_TURN_READ,
    BENCH_TURN_WRITE,
    BENCH_TURN_INSERT,
    BENCH_TURN_DELETE,
    BENCH_TURN_OVERWRITE,
    BENCH_TURN_OPEN,
    BENCH_TURN_THREADS,
    BENCH_TURN_GROW,
    BENCH_TURN_COMMAND_LOAD,
    BENCH_TURN_COMMAND_DUMP
} bench_turn_kind;

typedef struct bench_workload {
    const char *name, *group, *title;
    bench_turn_kind turn;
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
    return setting == BENCH_EMPTY || setting == BENCH_WRITING || setting == BENCH_DURABLE ||
           setting == BENCH_CHURNING || setting == BENCH_GROWING;
}

static inline bool bench_setting_has_own_store(bench_setting setting) {
    return setting == BENCH_GROWING || setting == BENCH_COMMAND;
}

/* Whether it is one of the fifteen that the headline targets are about. */
bool bench_workload_is_core(const bench_workload *workload);

/* The smallest stores are measured only warm, and the largest only cold. */
typedef enum bench_scale {
    BENCH_SMALL,
    BENCH_USUAL,
    BENCH_LARGE
} bench_scale;

bench_scale bench_scale_of(size_t rows);

#endif
