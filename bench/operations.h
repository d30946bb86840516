/* The loops that are timed. Each checks what it reads, as value.h describes. */
#ifndef OG_BENCH_OPERATIONS_H
#define OG_BENCH_OPERATIONS_H

#include "bench/adapters/adapter.h"
#include "bench/keys/probes.h"

/* One engine's open store, and its place in a workload's keys. */
typedef struct bench_client {
    const bench_adapter *adapter;
    void *store;
    const bench_key_set *set;
    bench_key_reader keys;
    const uint64_t *digests; /* of the probes that `keys` reads */
} bench_client;

typedef struct bench_operation {
    /* Takes that many steps, and returns how many operations they count as. */
    uint64_t (*run)(bench_client *client, uint64_t steps);
    unsigned keys_per_step;
} bench_operation;

extern const bench_operation bench_get, bench_get_absent, bench_get_batch, bench_seek;
extern const bench_operation bench_full_scan; /* counts rows */
extern const bench_operation bench_put, bench_get_then_put;
extern const bench_operation bench_put_batched; /* a step is a row; a thousand make a commit */

typedef struct bench_timing {
    uint64_t operations;
    double seconds;
} bench_timing;

/* Takes one step, and then more until the time or the steps run out. */
bench_timing bench_operation_time(const bench_operation *operation, bench_client *client,
                                  double seconds, uint64_t max_steps);

#endif
