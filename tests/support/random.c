#include "tests/support/random.h"

#include "pager/bytes.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <xxhash.h>

static uint64_t setting_or_one(const char *name) {
    const char *setting = getenv(name);
    return setting ? strtoull(setting, NULL, 10) : 1;
}

uint64_t test_scale(void) {
    return og_max(setting_or_one("OGIVE_TEST_SCALE"), 1);
}

test_random test_random_new(uint64_t salt) {
    const uint64_t seed = setting_or_one("OGIVE_TEST_SEED");
    print_message("OGIVE_TEST_SEED=%" PRIu64 "\n", seed);
    return (test_random){XXH3_64bits_withSeed(&salt, sizeof salt, seed)};
}

uint64_t test_random_next(test_random *random) {
    random->state++;
    return XXH3_64bits(&random->state, sizeof random->state);
}

size_t test_random_below(test_random *random, size_t limit) {
    return test_random_next(random) % limit;
}

void test_random_fill(test_random *random, void *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += 8) {
        const uint64_t word = test_random_next(random);
        memcpy((uint8_t *)bytes + offset, &word, og_min(8, size - offset));
    }
}
