/* What was measured on one key set. */
#ifndef OG_BENCH_RESULTS_H
#define OG_BENCH_RESULTS_H

#include "bench/options.h"

/* One number for each round. */
typedef struct bench_samples {
    double values[BENCH_MAX_ROUNDS];
    size_t count;
} bench_samples;

void bench_samples_add(bench_samples *samples, double value);

/* NAN if there are none. */
double bench_samples_median(const bench_samples *samples);

typedef struct bench_engine_results {
    bench_samples rates[BENCH_WORKLOAD_COUNT]; /* operations a second */
    bench_samples pages[BENCH_WORKLOAD_COUNT]; /* read per operation, when cold */
    /* As each round of the load left them. */
    bench_samples index_bytes, filter_bytes, disk_bytes, written_bytes;
    uint64_t written_by_reads_bytes;
} bench_engine_results;

typedef struct bench_device_results {
    bench_samples single, batched; /* reads a second, with one and with 64 in flight */
    char problem[128];             /* why they are missing, or "" */
} bench_device_results;

typedef struct bench_results {
    bench_engine_results engines[BENCH_MAX_ENGINES]; /* in the options' order */
    bench_device_results device;
} bench_results;

#endif
