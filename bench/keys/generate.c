/* The generated key sets. */
#include "bench/fail.h"
#include "bench/keys/source.h"
#include "bench/random.h"

#include <stdlib.h>

#define CLUSTER_MAX_GAP 4
#define CLUSTER_MEAN_KEYS 1000
#define CLUSTER_MAX_JUMP (UINT64_C(1) << 32)

static int compare_numbers(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void produce_random(const bench_key_source *source, size_t count, bench_key_list *keys) {
    (void)source;
    bench_random random = {1};
    uint64_t *numbers = bench_allocated(calloc(count, sizeof *numbers));
    for (size_t i = 0; i < count; i++)
        numbers[i] = bench_random_next(&random);
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    for (size_t i = 0; i < count; i++)
        bench_key_list_add_u64(keys, numbers[i]);
    free(numbers);
}

static void produce_clustered(const bench_key_source *source, size_t count, bench_key_list *keys) {
    (void)source;
    bench_random random = {2};
    uint64_t id = 0;
    for (size_t i = 0; i < count; i++) {
        bool jumps = bench_random_below(&random, CLUSTER_MEAN_KEYS) == 0;
        id += 1 + bench_random_below(&random, jumps ? CLUSTER_MAX_JUMP : CLUSTER_MAX_GAP);
        bench_key_list_add_u64(keys, id);
    }
}

static void produce_ascending(const bench_key_source *source, size_t count, bench_key_list *keys) {
    (void)source;
    for (size_t id = 1; id <= count; id++)
        bench_key_list_add_u64(keys, id);
}

const bench_key_source *bench_key_source_find(const char *name) {
    static const bench_key_source sources[] = {
        {"random", produce_random, .integers = true, .target_filter_bits = 10},
        {"clustered", produce_clustered, .integers = true, .target_filter_bits = 4},
        {"text", bench_text_keys_produce, .integers = false},
        {"ascending", produce_ascending, .integers = true, .loads_in_order = true},
    };
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        if (strcmp(sources[i].name, name) == 0)
            return &sources[i];
    return NULL;
}
