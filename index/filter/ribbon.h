/* The backup filter: a standard ribbon of width 64.
 *
 * A key's hash picks 64 neighbouring slots, a subset of them, and a fingerprint. The slots are
 * solved so that, for every added key, those in its subset XOR to its fingerprint.
 *
 *     | block 0: column 0, column 1, ... | block 1: column 0, column 1, ... | ...
 *
 * A block is 64 slots, and its column j is a word of their j-th bits, so a probe reads two
 * neighbouring blocks. The last block may have fewer slots, and then has shorter columns. */
#ifndef OG_INDEX_FILTER_RIBBON_H
#define OG_INDEX_FILTER_RIBBON_H

#include "index/filter/filter.h"
#include "index/filter/kernel.h"

#define OG_RIBBON_WIDTH 64

/* Few windows cover the slots at either end, so this many extra starts fall on each end. */
#define OG_RIBBON_END_STARTS 16

typedef struct og_ribbon {
    unsigned slots; /* a multiple of 8, and at least OG_RIBBON_WIDTH */
    unsigned bits;  /* of a fingerprint; 0 if no seed gave a solution, and then all keys pass */
    unsigned seed;  /* below 256 */
} og_ribbon;

typedef struct og_ribbon_equation {
    size_t start;
    uint64_t subset; /* bit i stands for slot start + i, and bit 0 is set */
    unsigned fingerprint;
} og_ribbon_equation;

static inline size_t og_ribbon_bytes(og_ribbon ribbon) {
    return (size_t)ribbon.slots / 8 * ribbon.bits;
}

/* How many keys a ribbon of at most `bytes` takes, and the inverse. */
size_t og_ribbon_capacity(size_t bytes, unsigned bits);
size_t og_ribbon_bytes_for(size_t count, unsigned bits);

/* The ribbon to build for `count` keys in at most `bytes`. */
og_ribbon og_ribbon_plan(size_t count, size_t bytes, unsigned bits);
size_t og_ribbon_scratch_bytes(og_ribbon ribbon);

/* Finds the seed and writes og_ribbon_bytes() to `columns`. Hashes may repeat. */
void og_ribbon_build(og_ribbon *ribbon, const uint64_t *hashes, size_t count, void *scratch,
                     uint8_t *columns);
void og_ribbon_build_portably(og_ribbon *ribbon, const uint64_t *hashes, size_t count,
                              void *scratch, uint8_t *columns);

/* Where a key's window lies, as a share of `range`, from the top half of its mixed hash. */
OG_KERNEL_PART size_t og_ribbon_scale(uint64_t mixed, size_t range) {
    return (size_t)((mixed >> 32) * range >> 32);
}

OG_KERNEL_PART uint64_t og_ribbon_mix(uint64_t hash, unsigned seed) {
    return (hash ^ seed * UINT64_C(0xC2B2AE3D27D4EB4F)) * UINT64_C(0x9E3779B97F4A7C15);
}

OG_KERNEL_PART og_ribbon_equation og_ribbon_equation_of(og_ribbon ribbon, uint64_t hash) {
    const uint64_t mixed = og_ribbon_mix(hash, ribbon.seed);
    const size_t last_start = ribbon.slots - OG_RIBBON_WIDTH;
    const size_t place = og_ribbon_scale(mixed, last_start + 1 + 2 * OG_RIBBON_END_STARTS);
    return (og_ribbon_equation){
        .start = og_min(og_max(place, OG_RIBBON_END_STARTS) - OG_RIBBON_END_STARTS, last_start),
        .subset = (mixed ^ mixed >> 32) * UINT64_C(0xD6E8FEB86659FD93) | 1,
        .fingerprint = (unsigned)(hash >> 48),
    };
}

/* Reads up to 8 bytes past the ribbon's end, and ignores them. */
OG_KERNEL_PART bool og_ribbon_may_contain(og_ribbon ribbon, const uint8_t *columns, uint64_t hash) {
    if (OG_UNLIKELY(ribbon.bits == 0))
        return true;
    const og_ribbon_equation equation = og_ribbon_equation_of(ribbon, hash);
    const size_t block = equation.start / 64, shift = equation.start % 64;
    const uint8_t *low = columns + block * 8 * ribbon.bits, *high = low + (size_t)8 * ribbon.bits;
    const size_t high_bytes = og_min(8, ribbon.slots / 8 - 8 * (block + 1));
    const uint64_t low_subset = equation.subset << shift;
    const uint64_t high_subset = equation.subset >> 1 >> (63 - shift);

    unsigned wrong = 0;
#pragma GCC unroll 16
    for (size_t j = 0; j < OG_FILTER_MAX_FINGERPRINT_BITS; j++) {
        /* One early exit, late enough to be predictable, settles 15 absent keys in 16. */
        if (j == OG_FILTER_MIN_FINGERPRINT_BITS && (wrong & 1))
            break;
        if (j >= OG_FILTER_MIN_FINGERPRINT_BITS && j == ribbon.bits)
            break;
        const uint64_t chosen = (og_load_u64(low + 8 * j) & low_subset) ^
                                (og_load_u64(high + high_bytes * j) & high_subset);
        wrong |= (unsigned)__builtin_parityll(chosen) ^ equation.fingerprint >> j;
    }
    return !(wrong & 1);
}

#endif
