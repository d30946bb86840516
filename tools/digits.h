/* Decimal digits. Keys pass through here once a row, so strtoull() and printf()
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

#endif
