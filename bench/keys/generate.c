/* The generated key sets. */
#include "bench/keys/source.h"
#include "bench/random.h"

#include <math.h>

#define CLUSTER_MAX_GAP 4
#define CLUSTER_MEAN_KEYS 1000
#define CLUSTER_MAX_JUMP (UINT64_C(1) << 32)

static double exponential(bench_random *random) {
    return -log1p(-bench_random_fraction(random));
}

/* The gaps between sorted uniform numbers are exponential, so these need no sorting. A first pass
 * finds the scale at which they span 64 bits, less a margin for rounding. */
static void produce_random(const bench_key_source *source, size_t count, bench_key_list *keys) {
    (void)source;
    bench_random random = {1}, first_pass = random;
    double span = 0;
    for (size_t i = 0; i <= count; i++)
        span += exponential(&first_pass);
    double scale = 0x1p64 / span * (1 - 1e-6);
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++) {
        number += 1 + (uint64_t)(exponential(&random) * scale);
        bench_key_list_add_u64(keys, number);
    }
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
