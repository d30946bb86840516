#include "bench/keys/probes.h"

#include "bench/fail.h"
#include "bench/random.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* A workload that outruns its keys starts over. There are enough that no processor cache or branch
 * predictor remembers the last time round. */
#define MIN_DRAWS 1000000
#define MAX_DRAWS 20000000
#define SEEK_DRAWS 250000

#define PASS_DRAWS 1000000
#define ZIPF_WARM_UP_DRAWS 3000000
#define ROWS_PER_LEAD_IN_DRAW 1000
#define MIN_LEAD_IN_DRAWS 100

static og_slice *shuffled(const og_slice *keys, size_t count, bench_random *random) {
    og_slice *order = bench_allocated(calloc(count, sizeof *order));
    for (size_t i = 0; i < count; i++) {
        size_t place = bench_random_below(random, i + 1);
        order[i] = order[place];
        order[place] = keys[i];
    }
    return order;
}

static void add_all(bench_probes *probes, const og_slice *keys, size_t count) {
    for (size_t i = 0; i < count; i++)
        bench_key_list_add(&probes->keys, keys[i]);
}

static void add_shuffled(bench_probes *probes, const og_slice *keys, size_t count,
                         bench_random *random) {
    og_slice *order = shuffled(keys, count, random);
    add_all(probes, order, count);
    free(order);
}

static void add_uniform(bench_probes *probes, const bench_key_set *set, size_t draws,
                        bench_random *random) {
    for (size_t i = 0; i < draws; i++)
        bench_key_list_add(&probes->keys, set->rows[bench_random_below(random, set->row_count)]);
}

/* A rank k from 1 to `count`, with probability proportional to 1/k. A log-uniform draw gives k the
 * weight log(1 + 1/k), and rejection corrects that. */
static size_t zipf_rank(size_t count, bench_random *random) {
    for (;;) {
        double rank = floor(pow((double)count + 1, bench_random_fraction(random)));
        if (rank <= (double)count && bench_random_fraction(random) * rank * log1p(1 / rank) < M_LN2)
            return (size_t)rank;
    }
}

static void add_zipf(bench_probes *probes, const bench_key_set *set, size_t draws,
                     bench_random *random) {
    og_slice *by_rank = shuffled(set->rows, set->row_count, random);
    for (size_t i = 0; i < draws; i++)
        bench_key_list_add(&probes->keys, by_rank[zipf_rank(set->row_count, random) - 1]);
    free(by_rank);
}

static void add_seeks(bench_probes *probes, const bench_key_set *set, bench_random *random) {
    probes->digests = bench_allocated(calloc(SEEK_DRAWS, sizeof *probes->digests));
    for (size_t i = 0; i < SEEK_DRAWS; i++) {
        size_t row = bench_random_below(random, set->row_count - BENCH_SEEK_ROWS + 1);
        bench_key_list_add(&probes->keys, set->rows[row]);
        probes->digests[i] = bench_key_set_digest(set, row, BENCH_SEEK_ROWS);
    }
}

bench_probes bench_probes_make(const bench_key_set *set, bench_pattern pattern, uint64_t seed) {
    bench_probes probes = {0};
    bench_random random = {seed};
    size_t rows = set->row_count, draws = MIN(MAX(rows, MIN_DRAWS), MAX_DRAWS);
    switch (pattern) {
    case BENCH_NO_KEYS:
        break;
    case BENCH_EVERY_ROW:
        if (set->source->loads_in_order)
            add_all(&probes, set->rows, rows);
        else
            add_shuffled(&probes, set->rows, rows, &random);
        break;
    case BENCH_UNIFORM:
        add_uniform(&probes, set, draws, &random);
        break;
    case BENCH_PASS:
        probes.warm_up_count = MIN(rows, PASS_DRAWS);
        add_uniform(&probes, set, probes.warm_up_count, &random);
        break;
    case BENCH_LEAD_IN:
        add_uniform(&probes, set, MAX(rows / ROWS_PER_LEAD_IN_DRAW, MIN_LEAD_IN_DRAWS), &random);
        break;
    case BENCH_ABSENT:
        add_shuffled(&probes, set->absent, set->absent_count, &random);
        break;
    case BENCH_ZIPF:
        /* Below ten million rows the cache shrinks with the store, and so does its warm-up. */
        probes.warm_up_count = MIN(rows * 3 / 10, ZIPF_WARM_UP_DRAWS);
        add_zipf(&probes, set, probes.warm_up_count + draws, &random);
        break;
    case BENCH_SEEKS:
        add_seeks(&probes, set, &random);
        break;
    }
    return probes;
}

void bench_probes_free(bench_probes *probes) {
    bench_key_list_free(&probes->keys);
    free(probes->digests);
}
