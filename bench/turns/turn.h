/* One engine's round of one workload. It records what it measured. A store that is only read may
 * stay open for the next turn, but no work is under way on return. */
#ifndef OG_BENCH_TURNS_TURN_H
#define OG_BENCH_TURNS_TURN_H

#include "bench/contestant.h"

typedef struct bench_turn {
    const bench_options *options;
    const bench_workload *workload;
    size_t index; /* of the workload */
    size_t round;
} bench_turn;

void bench_turn_load(bench_contestant *c, const bench_turn *turn);
void bench_turn_read(bench_contestant *c, const bench_turn *turn);
void bench_turn_open(bench_contestant *c, const bench_turn *turn);
void bench_turn_write(bench_contestant *c, const bench_turn *turn);
void bench_turn_overwrite(bench_contestant *c, const bench_turn *turn);
void bench_turn_threads(bench_contestant *c, const bench_turn *turn);
void bench_turn_grow(bench_contestant *c, const bench_turn *turn);

/* These change which rows there are, so they work on a copy of the store. */
void bench_turn_insert(bench_contestant *c, const bench_turn *turn);
void bench_turn_delete(bench_contestant *c, const bench_turn *turn);

static inline void bench_turn_record(bench_contestant *c, const bench_turn *turn,
                                     bench_timing timing) {
    bench_samples_add(&c->results->rates[turn->index], (double)timing.operations / timing.seconds);
}

#endif
