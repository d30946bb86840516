/* Which workloads run on a store of a given size, and whether the machine can take them. */
#ifndef OG_BENCH_PLAN_H
#define OG_BENCH_PLAN_H

#include "bench/options.h"

/* 0 if the workload does not run. */
size_t bench_plan_rounds(const bench_options *options, size_t rows, size_t index);

/* Refuses the run unless the scratch folder and the programs it needs will do. */
void bench_plan_check(const bench_options *options, size_t rows, uint64_t data_bytes);

#endif
