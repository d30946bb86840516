/* One engine's store through a run: the states it is put in, and its timed turns. */
#ifndef OG_BENCH_CONTESTANT_H
#define OG_BENCH_CONTESTANT_H

#include "bench/results.h"

typedef struct bench_contestant {
    bench_client client; /* its store is NULL while closed */
    char *folder;
    bench_setting setting;         /* of the open store */
    const bench_key_list *lead_in; /* BENCH_LEAD_IN keys */
    bench_engine_results *results;
} bench_contestant;

/* The memory that a store gets in this setting, or 0 if that is left to the engine. */
size_t bench_budget_bytes(const bench_key_set *set, bench_setting setting);

/* Runs one round of a workload and records it. A store that is only read may stay open for the next
 * turn, but has no work under way on return. */
void bench_contestant_take_turn(bench_contestant *contestant, size_t workload_index,
                                const bench_probes *probes, size_t round,
                                const bench_options *options);

/* Closes its store, if that is open. */
void bench_contestant_rest(bench_contestant *contestant);

#endif
