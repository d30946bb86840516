#include "bench/keys/set.h"

#include "bench/fail.h"
#include "bench/random.h"
#include "bench/value.h"

#include <stdlib.h>

#define ROWS_PER_ABSENT_KEY 10

static int compare_keys(const void *left, const void *right) {
    const og_slice *a = left, *b = right;
    int order = memcmp(a->data, b->data, a->size < b->size ? a->size : b->size);
    return order != 0 ? order : (a->size > b->size) - (a->size < b->size);
}

/* Returns how many keys remain. */
static size_t sort_distinct(og_slice *keys, size_t count) {
    size_t ordered = 1;
    while (ordered < count && compare_keys(&keys[ordered - 1], &keys[ordered]) <= 0)
        ordered++;
    if (ordered < count)
        qsort(keys, count, sizeof *keys, compare_keys);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare_keys(&keys[kept - 1], &keys[i]) != 0)
            keys[kept++] = keys[i];
    return kept;
}

/* Splits the first `count` keys of set->rows. Every choice of absent keys is equally likely: a
 * regular pattern would be a gift to a learned filter. */
static void hold_out(bench_key_set *set, size_t count) {
    size_t wanted = count / (ROWS_PER_ABSENT_KEY + 1);
    if (count - wanted < BENCH_MIN_ROWS)
        bench_refuse("%s: %zu distinct keys are too few for %d rows and their absent keys",
                     set->source->name, count, BENCH_MIN_ROWS);
    set->absent = bench_allocated(calloc(wanted, sizeof *set->absent));
    bench_random random = {4};
    for (size_t i = 0; i < count; i++) {
        og_slice key = set->rows[i];
        if (bench_random_below(&random, count - i) < wanted - set->absent_count) {
            set->absent[set->absent_count++] = key;
        } else {
            set->rows[set->row_count++] = key;
            set->data_bytes += key.size + BENCH_VALUE_BYTES;
        }
    }
}

bench_key_set bench_key_set_make(const bench_key_source *source, size_t rows) {
    bench_key_set set = {.source = source};
    source->produce(source, rows + rows / ROWS_PER_ABSENT_KEY, &set.storage);
    size_t count = set.storage.count;
    set.rows = bench_allocated(calloc(count + 1, sizeof *set.rows));
    bench_key_reader reader = {.list = &set.storage};
    for (size_t i = 0; i < count; i++)
        set.rows[i] = bench_key_next(&reader);
    hold_out(&set, sort_distinct(set.rows, count));
    set.digest = bench_key_set_digest(&set, 0, set.row_count);
    return set;
}

void bench_key_set_free(bench_key_set *set) {
    free(set->rows);
    free(set->absent);
    bench_key_list_free(&set->storage);
}

uint64_t bench_key_set_digest(const bench_key_set *set, size_t first_row, size_t count) {
    uint64_t digest = 0;
    for (size_t row = first_row; row < first_row + count; row++)
        digest = bench_digest_add(digest, bench_key_hash(set->rows[row]));
    return digest;
}
