/* The model sees a key as one integer, its coordinate: the number that the key ends in, plus a hash
 * of everything else about it. Keys that differ only in that number keep their order and their
 * distances, other keys land far away, and no page has to store a prefix.
 *
 * Coordinates are part of the file format. */
#ifndef OG_INDEX_FILTER_COORDINATE_H
#define OG_INDEX_FILTER_COORDINATE_H

#include "index/filter/kernel.h"
#include "index/key.h"

/* Binary ids end in fewer digits by chance, often enough to break up their segments. */
#define OG_COORDINATE_MIN_DIGITS 3

/* Non-zero in just those bytes of `word` that are not ASCII digits. */
OG_KERNEL_PART uint64_t og_non_digits(uint64_t word) {
    const uint64_t values = word ^ '0' * OG_EACH_BYTE;
    return (values | ((values & 0x0F * OG_EACH_BYTE) + 6 * OG_EACH_BYTE)) & 0xF0 * OG_EACH_BYTE;
}

/* The number whose decimal digits are the bytes of `digits`, the lowest byte last. */
OG_KERNEL_PART uint64_t og_decimal_value(uint64_t digits) {
    const uint64_t pairs = digits - (digits >> 8 & UINT64_C(0x00FF00FF00FF00FF)) * (256 - 10);
    const uint64_t fours = pairs - (pairs >> 16 & UINT64_C(0x0000FFFF0000FFFF)) * (65536 - 100);
    return (fours >> 32) * 10000 + (uint32_t)fours;
}

OG_KERNEL_PART uint64_t og_key_coordinate(og_slice key) {
    uint64_t tail, origin = ((uint64_t)key.size - 8) * UINT64_C(0x9E3779B97F4A7C15);
    if (key.size >= 8) {
        tail = og_key_word(key, key.size - 8);
        if (key.size > 8)
            origin = og_key_hash(og_slice_of(key.data, key.size - 8));
    } else {
        tail = og_key_word(key, 0) >> 8 >> (56 - 8 * key.size);
    }

    const uint64_t non_digits = og_non_digits(tail);
    if (non_digits % (UINT64_C(1) << 8 * OG_COORDINATE_MIN_DIGITS) != 0)
        return origin + tail;
    /* The lowest set bit is among the top four of the last byte that is no digit. */
    const uint64_t number_mask =
        non_digits == 0 ? UINT64_MAX : (UINT64_C(1) << (__builtin_ctzll(non_digits) & 56)) - 1;
    const uint64_t digits = tail & number_mask & 0x0F * OG_EACH_BYTE;
    uint8_t tail_at_zero[8];
    og_store_be64(tail_at_zero, tail - digits);
    return origin + og_key_hash(og_slice_of(tail_at_zero, 8)) + og_decimal_value(digits);
}

#endif
