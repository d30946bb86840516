/* A key set: distinct keys, split into the rows that are loaded and the keys that are held out.
 * One key in eleven is held out, at random, so that absent keys lie beside present ones. */
#ifndef OG_BENCH_KEYS_SET_H
#define OG_BENCH_KEYS_SET_H

#include "bench/keys/source.h"

#define BENCH_MIN_ROWS 1000

typedef struct bench_key_set {
    const bench_key_source *source;
    bench_key_list storage;
    bench_key_ref *rows, *absent; /* both sorted */
    size_t row_count, absent_count;
    uint64_t data_bytes; /* the rows' keys and values */
    uint64_t digest;     /* of a full scan */
    uint64_t reverse_digest;
} bench_key_set;

/* Has `rows` rows, or fewer if the source runs out or repeats itself. */
bench_key_set bench_key_set_make(const bench_key_source *source, size_t rows);

void bench_key_set_free(bench_key_set *set);

int bench_key_compare(bench_key_ref a, bench_key_ref b);

/* How many of the sorted `keys` lie below `key`. */
size_t bench_keys_below(const bench_key_ref *keys, size_t count, bench_key_ref key);

/* The row that a load writes after `place` others. */
og_slice bench_key_set_loaded(const bench_key_set *set, size_t place);

/* The digest that a scan of these rows must arrive at. */
uint64_t bench_key_set_digest(const bench_key_set *set, size_t first_row, size_t count);

#endif
