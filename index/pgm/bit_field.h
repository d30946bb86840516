/* Unsigned fields inside a 64-bit word. */
#ifndef OG_INDEX_PGM_BIT_FIELD_H
#define OG_INDEX_PGM_BIT_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `bits` is at most 63. */
static inline uint64_t og_low_mask(unsigned bits) {
    return (UINT64_C(1) << bits) - 1;
}

static inline uint32_t og_bit_field(uint64_t word, unsigned lowest, unsigned bits) {
    return (uint32_t)(word >> lowest & og_low_mask(bits));
}

/* All ones or none, to choose between values with no branch that a search could mispredict. */
static inline size_t og_mask_if(bool condition) {
    return 0 - (size_t)condition;
}

/* The fewest bits that hold `value`. */
static inline unsigned og_bit_width(uint64_t value) {
    return value == 0 ? 0 : 64 - (unsigned)__builtin_clzll(value);
}

#endif
