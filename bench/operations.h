/* The loops that are timed. Each checks what it reads, as value.h describes. */
#ifndef OG_BENCH_OPERATIONS_H
#define OG_BENCH_OPERATIONS_H

#include "bench/adapters/adapter.h"
#include "bench/keys/probes.h"

#define BENCH_COMMIT_BYTES ((size_t)1 << 20)

/* One engine's open store, and its place in a workload's keys. */
typedef struct bench_client {
    const bench_adapter *adapter;
    void *store;
    const bench_key_set *set;
    bench_key_reader keys;
    const bench_probes *probes; /* that `keys` reads */
    const char *folder;
    uint8_t *values; /* BENCH_COMMIT_BYTES of room for a commit's */
} bench_client;

typedef struct bench_operation {
    /* Takes that many steps, and returns how many operations they count as. */
    uint64_t (*run)(bench_client *client, uint64_t steps);
    unsigned keys_per_step; /* at most */
} bench_operation;

extern const bench_operation bench_get, bench_get_absent, bench_get_batch, bench_seek;
extern const bench_operation bench_full_scan, bench_reverse_scan; /* these count rows */
extern const bench_operation bench_floor, bench_script;
extern const bench_operation bench_open_close; /* of a store that is closed */
extern const bench_operation bench_put, bench_get_then_put;
extern const bench_operation bench_put_batched, bench_delete_batched; /* a step is a commit */

/* 1,000, or fewer if their values would pass BENCH_COMMIT_BYTES. */
size_t bench_commit_rows(void);

/* Puts the client's next `count` keys, at most bench_commit_rows(), as one commit. */
void bench_commit(bench_client *client, size_t count);

/* These fail unless a get finds the key's value, or finds no row. */
void bench_expect_row(const bench_client *client, og_slice key);
void bench_expect_no_row(const bench_client *client, og_slice key);

/* Fails unless gets and scans see an overwrite at once. Leaves the rows as they were. */
void bench_expect_fresh_reads(bench_client *client);

typedef struct bench_timing {
    uint64_t operations;
    double seconds;
} bench_timing;

/* Takes one step, and then more until the time or the steps run out. */
bench_timing bench_operation_time(const bench_operation *operation, bench_client *client,
                                  double seconds, uint64_t max_steps);

#endif
