/* One engine's store through a run: the states it is put in. */
#ifndef OG_BENCH_CONTESTANT_H
#define OG_BENCH_CONTESTANT_H

#include "bench/meter.h"
#include "bench/results.h"

typedef struct bench_contestant {
    bench_client client;           /* its store is NULL while closed */
    bench_setting setting;         /* of the open store */
    const bench_key_list *lead_in; /* BENCH_LEAD_IN keys */
    bench_engine_results *results;
} bench_contestant;

/* The memory that a store gets in this setting, or 0 if that is left to the engine. */
size_t bench_budget_bytes(const bench_key_set *set, bench_setting setting);

void bench_contestant_open(bench_contestant *c, bench_setting setting);

/* Opens its store and does the untimed reading that the setting calls for. */
void bench_contestant_prepare(bench_contestant *c, bench_setting setting);

void bench_contestant_close(bench_contestant *c);

/* Reads may set off a merge, which must not run on into another engine's turn. Awaits it, and
 * counts what was written since `start` as theirs. */
void bench_contestant_settle(bench_contestant *c, bench_io start);

/* Closes a store that reads left open, and counts what that writes as theirs. */
void bench_contestant_rest(bench_contestant *c);

#endif
