#include "bench/keys/probes.h"

#include "bench/fail.h"
#include "bench/keys/ycsb.h"
#include "bench/random.h"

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

static void add(bench_probes *probes, bench_key_ref key) {
    bench_key_list_add(&probes->keys, bench_key_at(key));
}

static void add_shuffled(bench_probes *probes, const bench_key_ref *keys, size_t count,
                         uint64_t seed) {
    for (size_t i = 0; i < count; i++)
        add(probes, keys[bench_shuffled(i, count, seed)]);
}

static void add_uniform(bench_probes *probes, const bench_key_set *set, size_t draws,
                        bench_random *random) {
    for (size_t i = 0; i < draws; i++)
        add(probes, set->rows[bench_random_below(random, set->row_count)]);
}

static void add_zipf(bench_probes *probes, const bench_key_set *set, size_t draws,
                     bench_random *random) {
    uint64_t scatter = bench_random_next(random);
    for (size_t i = 0; i < draws; i++) {
        size_t rank = bench_random_zipf(random, set->row_count, 1);
        add(probes, set->rows[bench_shuffled(rank - 1, set->row_count, scatter)]);
    }
}

static void add_floors(bench_probes *probes, const bench_key_set *set, uint64_t seed) {
    size_t draws = MIN(set->absent_count, MIN_DRAWS);
    probes->digests = bench_allocated(calloc(draws, sizeof *probes->digests));
    for (size_t i = 0; i < draws; i++) {
        bench_key_ref key = set->absent[bench_shuffled(i, set->absent_count, seed)];
        size_t below = bench_keys_below(set->rows, set->row_count, key);
        if (below > 0) {
            probes->digests[probes->keys.count] = bench_key_set_digest(set, below - 1, 1);
            add(probes, key);
        }
    }
}

static void add_seeks(bench_probes *probes, const bench_key_set *set, bench_random *random) {
    probes->digests = bench_allocated(calloc(SEEK_DRAWS, sizeof *probes->digests));
    for (size_t i = 0; i < SEEK_DRAWS; i++) {
        size_t row = bench_random_below(random, set->row_count - BENCH_SEEK_ROWS + 1);
        add(probes, set->rows[row]);
        probes->digests[i] = bench_key_set_digest(set, row, BENCH_SEEK_ROWS);
    }
}

bench_probes bench_probes_make(const bench_key_set *set, bench_pattern pattern, uint64_t seed,
                               double seconds) {
    bench_probes probes = {0};
    bench_random random = {seed};
    size_t rows = set->row_count, draws = MIN(MAX(rows, MIN_DRAWS), MAX_DRAWS);
    /* Below ten million rows the cache shrinks with the store, and so does its warm-up. */
    size_t zipf_warm_up = MIN(rows * 3 / 10, ZIPF_WARM_UP_DRAWS);
    switch (pattern) {
    case BENCH_NO_KEYS:
        break;
    case BENCH_EVERY_ROW:
        for (size_t i = 0; i < rows; i++)
            bench_key_list_add(&probes.keys, bench_key_set_loaded(set, i));
        break;
    case BENCH_SHUFFLED:
        add_shuffled(&probes, set->rows, rows, seed);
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
        add_shuffled(&probes, set->absent, set->absent_count, seed);
        break;
    case BENCH_ZIPF:
        probes.warm_up_count = zipf_warm_up;
        add_zipf(&probes, set, probes.warm_up_count + draws, &random);
        break;
    case BENCH_SEEKS:
        add_seeks(&probes, set, &random);
        break;
    case BENCH_FLOORS:
        add_floors(&probes, set, seed);
        break;
    case BENCH_YCSB_A:
    case BENCH_YCSB_B:
    case BENCH_YCSB_C:
    case BENCH_YCSB_D:
    case BENCH_YCSB_E:
    case BENCH_YCSB_F:
        probes = bench_ycsb_make(set, pattern, seed, draws, seconds);
        probes.warm_up_count = pattern == BENCH_YCSB_C ? zipf_warm_up : 0;
        break;
    }
    return probes;
}

void bench_probes_free(bench_probes *probes) {
    bench_key_list_free(&probes->keys);
    free(probes->digests);
    free(probes->actions);
}
