/* Seeded random numbers, so that a failure can be repeated. */
#ifndef OG_TESTS_SUPPORT_RANDOM_H
#define OG_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct test_random {
    uint64_t state;
} test_random;

/* Starts from `salt` and the seed, which it prints: OGIVE_TEST_SEED if that is set, or else 1. */
test_random test_random_new(uint64_t salt);

/* How many times longer than usual a test should go on: OGIVE_TEST_SCALE if that is set, or 1. */
uint64_t test_scale(void);

uint64_t test_random_next(test_random *random);

/* From 0 to limit - 1. */
size_t test_random_below(test_random *random, size_t limit);

void test_random_fill(test_random *random, void *bytes, size_t size);

#endif
