/* A store that grows without pause while it is read. The gets come between commits, on the same
 * thread, whose own count of reads then tells their pages from those of any merge. */
#include "bench/fail.h"
#include "bench/meter.h"
#include "bench/random.h"
#include "bench/scratch.h"
#include "bench/turns/turn.h"

#include <stdlib.h>
#include <sys/param.h>

#define GETS_PER_COMMIT 2
#define GET_SEED 6

typedef struct growth {
    bench_client *client;
    bench_random random;
    size_t rows;
    double deadline;
    double *commit_seconds, *get_seconds; /* of this tenth */
} growth;

static bench_latency latency_of(double *seconds, size_t count) {
    return (bench_latency){bench_quantile(seconds, count, 0.5),
                           bench_quantile(seconds, count, 0.999),
                           bench_quantile(seconds, count, 1)};
}

static double time_get(growth *g) {
    og_slice key = bench_key_set_loaded(g->client->set, bench_random_below(&g->random, g->rows));
    double start = bench_now_seconds();
    bench_expect_row(g->client, key);
    return bench_now_seconds() - start;
}

/* Returns false if time ran out first. */
static bool grow_to(growth *g, size_t end_rows, bench_tenth *tenth) {
    size_t start_rows = g->rows, commits = 0, gets = 0;
    uint64_t read_bytes = 0;
    double start = bench_now_seconds();
    while (g->rows < end_rows) {
        size_t count = MIN(end_rows - g->rows, bench_commit_rows());
        double before = bench_now_seconds();
        if (before > g->deadline)
            return false;
        bench_commit(g->client, count);
        g->commit_seconds[commits++] = bench_now_seconds() - before;
        g->rows += count;
        uint64_t read_before = bench_thread_read_bytes();
        for (int i = 0; i < GETS_PER_COMMIT; i++)
            g->get_seconds[gets++] = time_get(g);
        read_bytes += bench_thread_read_bytes() - read_before;
    }
    tenth->rows = end_rows;
    tenth->per_second = (double)(end_rows - start_rows) / (bench_now_seconds() - start);
    tenth->pages_per_get = (double)read_bytes / BENCH_PAGE_BYTES / (double)gets;
    tenth->commits = latency_of(g->commit_seconds, commits);
    tenth->gets = latency_of(g->get_seconds, gets);
    return true;
}

void bench_turn_grow(bench_contestant *c, const bench_turn *turn) {
    size_t rows = c->client.set->row_count;
    size_t most_commits = rows / BENCH_TENTHS / bench_commit_rows() + 2;
    bench_folder_renew(c->client.folder);
    bench_contestant_open(c, BENCH_GROWING);
    double start = bench_now_seconds();
    growth g = {
        .client = &c->client,
        .random = {GET_SEED},
        .deadline = start + turn->options->grow_seconds,
        .commit_seconds = bench_allocated(calloc(most_commits, sizeof(double))),
        .get_seconds = bench_allocated(calloc(most_commits * GETS_PER_COMMIT, sizeof(double))),
    };
    size_t done = 0;
    while (done < BENCH_TENTHS &&
           grow_to(&g, rows * (done + 1) / BENCH_TENTHS, &c->results->tenths[done]))
        done++;
    c->results->tenth_count = done;
    c->client.adapter->flush(c->client.store);
    bench_turn_record(c, turn, (bench_timing){g.rows, bench_now_seconds() - start});
    bench_contestant_close(c);
    bench_folder_remove(c->client.folder);
    free(g.commit_seconds);
    free(g.get_seconds);
}
