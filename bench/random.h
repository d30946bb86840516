/* SplitMix64. Seeds are fixed, so every run and every engine sees the same keys in one order. */
#ifndef OG_BENCH_RANDOM_H
#define OG_BENCH_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct bench_random {
    uint64_t state;
} bench_random;

static inline uint64_t bench_random_next(bench_random *random) {
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* From 0 to limit - 1. */
static inline uint64_t bench_random_below(bench_random *random, uint64_t limit) {
    return (uint64_t)((__uint128_t)bench_random_next(random) * limit >> 64);
}

/* In [0, 1). */
static inline double bench_random_fraction(bench_random *random) {
    return (double)(bench_random_next(random) >> 11) * 0x1p-53;
}

/* A rank k from 1 to `count`, with probability proportional to 1/k^exponent. */
size_t bench_random_zipf(bench_random *random, size_t count, double exponent);

/* Where `index` goes in a shuffle of 0 to count - 1. It takes no memory, whatever the count. */
size_t bench_shuffled(size_t index, size_t count, uint64_t seed);

#endif
