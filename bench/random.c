#include "bench/random.h"

#include <math.h>

#define SHUFFLE_ROUNDS 4

/* The integral of x^-s from `rank` to rank + 1, over rank^-s. It is least at rank 1. */
static double zipf_excess(double rank, double rise) {
    return rank * (rise == 0 ? log1p(1 / rank) : expm1(rise * log1p(1 / rank)) / rise);
}

/* Draws from the continuous law, and corrects the rounding down by rejection. */
size_t bench_random_zipf(bench_random *random, size_t count, double exponent) {
    double rise = 1 - exponent, span = log((double)count + 1);
    for (;;) {
        double fraction = bench_random_fraction(random);
        double rank =
            floor(exp(rise == 0 ? fraction * span : log1p(fraction * expm1(rise * span)) / rise));
        if (rank <= (double)count &&
            bench_random_fraction(random) * zipf_excess(rank, rise) < zipf_excess(1, rise))
            return (size_t)rank;
    }
}

/* Each step permutes the numbers below a power of two, and is repeated until it lands in range. */
size_t bench_shuffled(size_t index, size_t count, uint64_t seed) {
    int bits = 64 - __builtin_clzll(count);
    uint64_t mask = UINT64_MAX >> (64 - bits);
    do {
        bench_random random = {seed};
        for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
            uint64_t word = bench_random_next(&random);
            index = (index * (word | 1) + (word >> 32)) & mask;
            index ^= index >> (bits / 2 + 1);
        }
    } while (index >= count);
    return index;
}
