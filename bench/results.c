#include "bench/results.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

void bench_samples_add(bench_samples *samples, double value) {
    assert(samples->count < BENCH_MAX_ROUNDS);
    samples->values[samples->count++] = value;
}

static int compare_values(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_samples_median(const bench_samples *samples) {
    if (samples->count == 0)
        return NAN;
    bench_samples sorted = *samples;
    qsort(sorted.values, sorted.count, sizeof *sorted.values, compare_values);
    return (sorted.values[(sorted.count - 1) / 2] + sorted.values[sorted.count / 2]) / 2;
}

double bench_quantile(double *values, size_t count, double share) {
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, compare_values);
    return values[(size_t)ceil(share * (double)count) - 1];
}
