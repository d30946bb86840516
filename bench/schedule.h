/* The order of a run: workload by workload, and in each round engine by engine. */
#ifndef OG_BENCH_SCHEDULE_H
#define OG_BENCH_SCHEDULE_H

#include "bench/results.h"

/* Loads the stores, runs the selected workloads, and removes the stores. `results` starts zeroed.
 */
void bench_schedule_run(const bench_options *options, const bench_key_set *set,
                        bench_results *results);

#endif
