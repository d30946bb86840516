/* Decimal and hexadecimal digits. Keys pass through here once a row, so strtoull() and printf()
 * would be most of the cost; strtoull() also takes signs and spaces, and needs a NUL. */
#ifndef OG_TOOLS_DIGITS_H
#define OG_TOOLS_DIGITS_H

#include "slice.h"

#define DECIMAL_MAX_BYTES 20

/* True if `text` is one or more digits and nothing else, and the number fits. */
static inline bool decimal_parse(og_slice text, uint64_t *number) {
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned digit = slice_at(text, i) - (unsigned)'0';
        if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *number = sum;
    return text.size > 0;
}

/* The digits, which it writes at the end of `room`. */
static inline og_slice decimal_format(uint64_t number, char room[DECIMAL_MAX_BYTES]) {
    size_t start = DECIMAL_MAX_BYTES;
    do {
        room[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return og_slice_of(room + start, DECIMAL_MAX_BYTES - start);
}

static inline int hex_digit_parse(int digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    const int letter = digit | 0x20;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* The byte that the two digits at `offset` spell, or -1. */
static inline int hex_pair_parse(og_slice text, size_t offset) {
    if (offset + 2 > text.size)
        return -1;
    const int high = hex_digit_parse(slice_at(text, offset));
    const int low = hex_digit_parse(slice_at(text, offset + 1));
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

static inline void hex_pair_format(uint8_t byte, char pair[2]) {
    static const char digits[] = "0123456789abcdef";
    pair[0] = digits[byte >> 4];
    pair[1] = digits[byte & 15];
}

#endif
