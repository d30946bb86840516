/* A workload from one client thread and then from several, on one open store. */
#include "bench/fail.h"
#include "bench/meter.h"
#include "bench/turns/turn.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct worker {
    pthread_t thread;
    bench_client client;
    const bench_operation *operation;
    pthread_barrier_t *ready;
    double seconds, start, end;
    uint64_t operations;
} worker;

static void *work(void *argument) {
    worker *w = argument;
    /* A copy on this thread's stack shares no cache line with another's. */
    bench_client client = w->client;
    client.store = client.adapter->join(client.store);
    client.values = bench_allocated(malloc(BENCH_COMMIT_BYTES));
    (void)pthread_barrier_wait(w->ready);
    w->start = bench_now_seconds();
    w->operations = bench_operation_time(w->operation, &client, w->seconds, UINT64_MAX).operations;
    w->end = bench_now_seconds();
    free(client.values);
    client.adapter->leave(client.store);
    return NULL;
}

/* Each thread starts at its own place in the keys, so that none warms a cache for another. */
static bench_timing time_threads(bench_contestant *c, const bench_turn *turn, size_t count,
                                 size_t keys_apart) {
    bool writes = bench_setting_writes(turn->workload->setting);
    pthread_barrier_t ready;
    (void)pthread_barrier_init(&ready, NULL, (unsigned)count);
    worker workers[BENCH_MAX_THREADS];
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){.client = c->client,
                              .operation = turn->workload->operation,
                              .ready = &ready,
                              .seconds = writes ? turn->options->write_seconds
                                                : turn->options->read_seconds};
        for (size_t skipped = 0; skipped < keys_apart; skipped++)
            (void)bench_key_next(&c->client.keys);
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            bench_fail("cannot start %zu threads", count);
    }
    uint64_t operations = 0;
    double start = 0, end = 0;
    for (size_t i = 0; i < count; i++) {
        (void)pthread_join(workers[i].thread, NULL);
        operations += workers[i].operations;
        start = i == 0 ? workers[i].start : MIN(start, workers[i].start);
        end = MAX(end, workers[i].end);
    }
    (void)pthread_barrier_destroy(&ready);
    if (writes) {
        c->client.adapter->flush(c->client.store);
        end = bench_now_seconds();
    }
    return (bench_timing){operations, end - start};
}

void bench_turn_threads(bench_contestant *c, const bench_turn *turn) {
    bool writes = bench_setting_writes(turn->workload->setting);
    if (!c->client.store)
        bench_contestant_prepare(c, turn->workload->setting);
    /* This also ends the first handle's snapshot, which would pin old pages under the writers. */
    if (writes)
        bench_expect_fresh_reads(&c->client);
    size_t count = bench_options_threads(turn->options, turn->workload);
    size_t keys_apart = c->client.keys.list->count / (count + 1);
    bench_io start = bench_io_now();
    bench_timing one = time_threads(c, turn, 1, keys_apart);
    bench_timing many = time_threads(c, turn, count, keys_apart);
    bench_turn_record(c, turn, many);
    bench_samples_add(&c->results->scaling[turn->index],
                      (double)many.operations / many.seconds /
                          ((double)one.operations / one.seconds));
    if (writes)
        bench_contestant_close(c);
    else
        bench_contestant_settle(c, start);
}
