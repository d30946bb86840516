#include "hex.h"

#include "slice.h"

/* A table, since on random bytes a branch between digits and letters is often mispredicted. Each
 * entry is the digit's value plus one, which leaves 0 for all other bytes. */
static const uint8_t digit_values[256] = {
    ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,  ['6'] = 7,  ['7'] = 8,
    ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12, ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
    ['A'] = 11, ['B'] = 12, ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16};

static char digit_of(uint8_t value, uint8_t letter_gap) {
    return (char)(value + '0' + (value > 9 ? letter_gap : 0));
}

/* With no table and a constant `block_bytes`, the compiler does a block at once. The last block
 * overlaps the one before it, which leaves no bytes to do one by one. */
static inline void encode_blocks(const uint8_t *restrict bytes, size_t size, size_t block_bytes,
                                 uint8_t letter_gap, char *restrict text) {
    for (size_t done = 0; done < size; done += block_bytes) {
        const size_t start = done + block_bytes < size ? done : size - block_bytes;
        for (size_t i = 0; i < block_bytes; i++) {
            text[2 * (start + i)] = digit_of(bytes[start + i] >> 4, letter_gap);
            text[2 * (start + i) + 1] = digit_of(bytes[start + i] & 15, letter_gap);
        }
    }
}

void hex_encode(og_slice bytes, hex_case letters, char *text) {
    const uint8_t letter_gap = (letters == HEX_UPPER ? 'A' : 'a') - '9' - 1;
    if (bytes.size >= 16)
        encode_blocks(bytes.data, bytes.size, 16, letter_gap, text);
    else if (bytes.size >= 8)
        encode_blocks(bytes.data, bytes.size, 8, letter_gap, text);
    else
        encode_blocks(bytes.data, bytes.size, 1, letter_gap, text);
}

size_t hex_decode(og_slice text, uint8_t *bytes) {
    size_t count = 0;
    for (; count < text.size / 2; count++) {
        const unsigned high = digit_values[slice_at(text, 2 * count)] - 1U;
        const unsigned low = digit_values[slice_at(text, 2 * count + 1)] - 1U;
        if ((high | low) > 15)
            break;
        bytes[count] = (uint8_t)(high << 4 | low);
    }
    return 2 * count;
}

int hex_decode_pair(og_slice text, size_t offset) {
    uint8_t byte = 0;
    if (offset + 2 > text.size)
        return -1;
    return hex_decode(slice_to(slice_from(text, offset), 2), &byte) ? byte : -1;
}

bool hex_take_prefix(og_slice *text) {
    return slice_take(text, "0x") || slice_take(text, "0X");
}
