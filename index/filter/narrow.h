/* Little-endian integers of 1 to 8 bytes. */
#ifndef OG_INDEX_FILTER_NARROW_H
#define OG_INDEX_FILTER_NARROW_H

#include "index/pgm/bit_field.h"
#include "pager/bytes.h"

/* The fewest bytes that hold `value`, and at least one. */
static inline size_t og_narrow_bytes(uint64_t value) {
    return og_divide_up(og_bit_width(value | 1), 8);
}

/* Reads 8 bytes, whatever `bytes` is. */
static inline uint64_t og_load_narrow(const uint8_t *from, size_t bytes) {
    return og_load_u64(from) & UINT64_MAX >> (64 - 8 * bytes);
}

static inline void og_store_narrow(uint8_t *to, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        to[i] = (uint8_t)(value >> 8 * i);
}

#endif
