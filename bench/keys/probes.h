/* The keys that a workload asks for, in order. They are drawn before any clock starts. */
#ifndef OG_BENCH_KEYS_PROBES_H
#define OG_BENCH_KEYS_PROBES_H

#include "bench/keys/set.h"

#define BENCH_SEEK_ROWS 100

typedef enum bench_pattern {
    BENCH_NO_KEYS,
    BENCH_EVERY_ROW, /* once each: shuffled, unless the source loads in order */
    BENCH_SHUFFLED,  /* once each, in another order */
    BENCH_UNIFORM,   /* rows drawn independently */
    BENCH_PASS,      /* the same, but few enough to go through twice */
    BENCH_LEAD_IN,   /* the same, one for each thousand rows */
    BENCH_ABSENT,    /* every held-out key once, shuffled */
    BENCH_ZIPF,      /* s = 1, with the hot rows scattered */
    BENCH_SEEKS,     /* rows drawn from those that start BENCH_SEEK_ROWS rows */
    BENCH_FLOORS,    /* held-out keys that have a row below them */
    BENCH_YCSB_A,
    BENCH_YCSB_B,
    BENCH_YCSB_C,
    BENCH_YCSB_D,
    BENCH_YCSB_E,
    BENCH_YCSB_F
} bench_pattern;

/* What a script does with a key. From 1 to BENCH_SEEK_ROWS, it scans that many rows. */
enum {
    BENCH_READ = BENCH_SEEK_ROWS + 1,
    BENCH_WRITE,
    BENCH_READ_THEN_WRITE
};

typedef struct bench_probes {
    bench_key_list keys;
    size_t warm_up_count; /* this many keys at the start are to be read before timing */
    uint64_t *digests;    /* for each key, of the rows that its scan or floor must find */
    uint8_t *actions;     /* for each key of a YCSB script */
} bench_probes;

/* Different seeds give unrelated orders. `seconds` is how long the keys need to last. */
bench_probes bench_probes_make(const bench_key_set *set, bench_pattern pattern, uint64_t seed,
                               double seconds);

void bench_probes_free(bench_probes *probes);

#endif
