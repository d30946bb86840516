/* xxHash picks its vector code at compile time, and only some distributions build its run-time
 * dispatcher, so this one file is compiled with -mavx2. */
#include "pager/checksum.h"

#include <xxhash.h>

uint64_t og_checksum_avx2(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}
