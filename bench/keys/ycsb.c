#include "bench/keys/ycsb.h"

#include "bench/fail.h"
#include "bench/random.h"
#include "bench/value.h"

#include <stdlib.h>
#include <sys/param.h>

#define ZIPF_EXPONENT 0.99
#define MIN_STEPS 1000
#define MAX_STEPS 2e7

typedef struct mix {
    double write_share;
    bool inserts, reads_before_writing, reads_latest, scans;
    double most_per_second; /* of a mix that inserts */
} mix;

static const mix mixes[] = {
    [BENCH_YCSB_A] = {.write_share = 0.5},
    [BENCH_YCSB_B] = {.write_share = 0.05},
    [BENCH_YCSB_C] = {.write_share = 0},
    [BENCH_YCSB_D] = {0.05, .inserts = true, .reads_latest = true, .most_per_second = 4e6},
    [BENCH_YCSB_E] = {0.05, .inserts = true, .scans = true, .most_per_second = 5e5},
    [BENCH_YCSB_F] = {0.5, .reads_before_writing = true},
};

typedef struct script {
    const bench_key_set *set;
    bench_probes probes;
    bench_random random;
    uint64_t scatter;
    size_t insert_count;
    bool *inserted; /* for each held-out key */
} script;

static void add(script *s, og_slice key, size_t action) {
    s->probes.actions[s->probes.keys.count] = (uint8_t)action;
    bench_key_list_add(&s->probes.keys, key);
}

static size_t nth_insert(const script *s, size_t n) {
    return bench_shuffled(n, s->set->absent_count, s->scatter);
}

static size_t popular_row(script *s) {
    size_t rank = bench_random_zipf(&s->random, s->set->row_count, ZIPF_EXPONENT);
    return bench_shuffled(rank - 1, s->set->row_count, s->scatter);
}

static og_slice recent_key(script *s) {
    size_t rows = s->set->row_count, count = rows + s->insert_count;
    size_t place = count - bench_random_zipf(&s->random, count, ZIPF_EXPONENT);
    return place < rows ? bench_key_set_loaded(s->set, place)
                        : bench_key_at(s->set->absent[nth_insert(s, place - rows)]);
}

/* Its rows are the loaded ones merged with those inserted so far. */
static void add_scan(script *s) {
    const bench_key_set *set = s->set;
    size_t row = popular_row(s), wanted = 1 + bench_random_below(&s->random, BENCH_SEEK_ROWS);
    bench_key_ref from = set->rows[row];
    size_t held = bench_keys_below(set->absent, set->absent_count, from), found = 0;
    uint64_t digest = 0;
    while (found < wanted && row < set->row_count) {
        bool is_row =
            held == set->absent_count || bench_key_compare(set->rows[row], set->absent[held]) < 0;
        bench_key_ref key = is_row ? set->rows[row++] : set->absent[held++];
        if (is_row || s->inserted[held - 1]) {
            digest = bench_digest_add(digest, bench_key_hash(bench_key_at(key)));
            found++;
        }
    }
    s->probes.digests[s->probes.keys.count] = digest;
    add(s, bench_key_at(from), found);
}

static void add_step(script *s, const mix *m) {
    bool writes = bench_random_fraction(&s->random) < m->write_share;
    if (writes && m->inserts) {
        size_t held = nth_insert(s, s->insert_count++);
        s->inserted[held] = true;
        add(s, bench_key_at(s->set->absent[held]), BENCH_WRITE);
    } else if (m->scans) {
        add_scan(s);
    } else {
        og_slice key = m->reads_latest ? recent_key(s) : bench_key_at(s->set->rows[popular_row(s)]);
        add(s, key,
            !writes                   ? BENCH_READ
            : m->reads_before_writing ? BENCH_READ_THEN_WRITE
                                      : BENCH_WRITE);
    }
}

bench_probes bench_ycsb_make(const bench_key_set *set, bench_pattern pattern, uint64_t seed,
                             size_t draws, double seconds) {
    const mix *m = &mixes[pattern];
    size_t steps =
        m->inserts ? MIN_STEPS + (size_t)MIN(seconds * m->most_per_second, MAX_STEPS) : draws;
    script s = {.set = set, .random = {seed}, .scatter = ~seed};
    s.inserted = bench_allocated(calloc(set->absent_count, sizeof *s.inserted));
    s.probes.actions = bench_allocated(calloc(steps, sizeof *s.probes.actions));
    if (m->scans)
        s.probes.digests = bench_allocated(calloc(steps, sizeof *s.probes.digests));
    while (s.probes.keys.count < steps && s.insert_count < set->absent_count)
        add_step(&s, m);
    free(s.inserted);
    return s.probes;
}
