#include "pager/checksum.h"

#include <xxhash.h>

uint64_t og_checksum(const void *data, size_t size, uint64_t seed) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return og_checksum_avx2(data, size, seed);
#endif
    return XXH3_64bits_withSeed(data, size, seed);
}
