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

/* Sorts the values, and gives the least that `share` of them do not exceed, or NAN of none. */
double bench_quantile(double *values, size_t count, double share);

#define BENCH_TENTHS 10

typedef struct bench_latency {
    double median_seconds, p999_seconds, worst_seconds;
} bench_latency;

/* A tenth of the growing store's rows. */
typedef struct bench_tenth {
    size_t rows; /* in the store at its end */
    double per_second, pages_per_get;
    bench_latency commits, gets;
} bench_tenth;

typedef struct bench_engine_results {
    bench_samples rates[BENCH_WORKLOAD_COUNT]; /* operations a second */
    bench_samples pages[BENCH_WORKLOAD_COUNT]; /* read per operation, when cold */
    /* As each round of the load left them. */
    bench_samples index_bytes, filter_bytes, disk_bytes, written_bytes;
    uint64_t written_by_reads_bytes;
    bench_samples scaling[BENCH_WORKLOAD_COUNT]; /* the threads' rate over one thread's */
    /* During overwrites: bytes on disk per live byte, and puts per row. */
    bench_samples peak_disk, typical_disk, turnover;
    bench_tenth tenths[BENCH_TENTHS];
    size_t tenth_count; /* fewer than all if time ran out */
} bench_engine_results;

typedef struct bench_device_results {
    bench_samples single, batched; /* reads a second, with one and with 64 in flight */
    char problem[128];             /* why they are missing, or "" */
} bench_device_results;

typedef struct bench_results {
    bench_engine_results engines[BENCH_MAX_ENGINES]; /* in the options' order */
    bench_device_results device;
    bool ran[BENCH_WORKLOAD_COUNT];
} bench_results;

#endif
