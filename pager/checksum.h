/* Seeded 64-bit XXH3, with the widest vector code that this processor runs. */
#ifndef OG_PAGER_CHECKSUM_H
#define OG_PAGER_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

uint64_t og_checksum(const void *data, size_t size, uint64_t seed);

/* The same function compiled for AVX2, on x86-64 only. */
uint64_t og_checksum_avx2(const void *data, size_t size, uint64_t seed);

#endif
