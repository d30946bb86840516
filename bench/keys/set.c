#include "bench/keys/set.h"

#include "bench/fail.h"
#include "bench/random.h"
#include "bench/value.h"

#include <stdlib.h>

#define ROWS_PER_ABSENT_KEY 10
#define LOAD_ORDER_SEED 5

int bench_key_compare(bench_key_ref a, bench_key_ref b) {
    og_slice left = bench_key_at(a), right = bench_key_at(b);
    int order = memcmp(left.data, right.data, left.size < right.size ? left.size : right.size);
    return order != 0 ? order : (left.size > right.size) - (left.size < right.size);
}

static int compare_keys(const void *left, const void *right) {
    return bench_key_compare(*(const bench_key_ref *)left, *(const bench_key_ref *)right);
}

size_t bench_keys_below(const bench_key_ref *keys, size_t count, bench_key_ref key) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (bench_key_compare(keys[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

og_slice bench_key_set_loaded(const bench_key_set *set, size_t place) {
    bool in_order = set->source->loads_in_order;
    return bench_key_at(
        set->rows[in_order ? place : bench_shuffled(place, set->row_count, LOAD_ORDER_SEED)]);
}

/* Returns how many keys remain. */
static size_t sort_distinct(bench_key_ref *keys, size_t count) {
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
        bench_key_ref key = set->rows[i];
        if (bench_random_below(&random, count - i) < wanted - set->absent_count) {
            set->absent[set->absent_count++] = key;
        } else {
            set->rows[set->row_count++] = key;
            set->data_bytes += bench_key_at(key).size + bench_value_bytes;
        }
    }
}

bench_key_set bench_key_set_make(const bench_key_source *source, size_t rows) {
    bench_key_set set = {.source = source};
    source->produce(source, rows + rows / ROWS_PER_ABSENT_KEY, &set.storage);
    size_t count = set.storage.count;
    set.rows = bench_allocated(calloc(count + 1, sizeof *set.rows));
    bench_key_reader reader = {.list = &set.storage};
    for (size_t i = 0; i < count; i++) {
        set.rows[i] = set.storage.bytes + reader.offset;
        (void)bench_key_next(&reader);
    }
    hold_out(&set, sort_distinct(set.rows, count));
    set.digest = bench_key_set_digest(&set, 0, set.row_count);
    for (size_t row = set.row_count; row-- > 0;)
        set.reverse_digest =
            bench_digest_add(set.reverse_digest, bench_key_hash(bench_key_at(set.rows[row])));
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
        digest = bench_digest_add(digest, bench_key_hash(bench_key_at(set->rows[row])));
    return digest;
}
