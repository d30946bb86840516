/* A segment stores a stretch of coordinates exactly, as the gaps between them in multiples of one
 * unit. Its first coordinate and its code are in the model's table.
 *
 *     | u16: symbols, and the unit's length | unit | u16 samples | groups of 64 symbols |
 *
 * All symbols have one width. Symbol s steps s + 1 units to the next member, except that in a code
 * with skips the greatest symbol steps s units to no member, so that any gap can be written. Width
 * 0 is then a constant stride, and width 1 with skips is a bitmap.
 *
 * A group keeps bit j of its symbols together in one word, its plane j, so that a few bit counts
 * add up any number of steps. Sample i is the distance covered by 128 (i + 1) symbols. */
#ifndef OG_INDEX_FILTER_SEGMENT_H
#define OG_INDEX_FILTER_SEGMENT_H

#include "index/filter/kernel.h"
#include "index/filter/narrow.h"

/* Codes 0 to 7 have widths 0 to 7, and codes 8 to 15 have widths 1 to 8 with skips. */
enum {
    OG_CODE_STRIDE = 0,
    OG_CODE_BITMAP = 8,
    OG_CODES = 16,
    OG_CODE_MAX_WIDTH = 8
};

#define OG_FILTER_SEGMENT_COUNT_BITS 13
#define OG_FILTER_SEGMENT_MAX_SYMBOLS ((1U << OG_FILTER_SEGMENT_COUNT_BITS) - 1)
#define OG_FILTER_SEGMENT_MAX_UNIT (UINT64_MAX >> 8)
#define OG_FILTER_SEGMENT_MAX_SPAN UINT16_MAX /* in units */
#define OG_FILTER_SEGMENT_HEAD_BYTES 2
#define OG_SYMBOLS_PER_SAMPLE 128

typedef struct og_filter_segment {
    uint64_t unit;
    unsigned code;
    size_t symbols;
    size_t unit_bytes; /* 0 for a unit of 1 */
} og_filter_segment;

OG_KERNEL_PART bool og_code_has_skips(unsigned code) {
    return code >= OG_CODE_BITMAP;
}

OG_KERNEL_PART unsigned og_code_width(unsigned code) {
    return code % OG_CODE_BITMAP + og_code_has_skips(code);
}

/* The longest step of one symbol. */
OG_KERNEL_PART unsigned og_code_reach(unsigned code) {
    return (1U << og_code_width(code)) - og_code_has_skips(code);
}

/* Where every step is 1, a distance is a symbol's position. */
OG_KERNEL_PART bool og_code_has_samples(unsigned code) {
    return code % OG_CODE_BITMAP != 0;
}

OG_KERNEL_PART size_t og_filter_segment_samples(og_filter_segment segment) {
    if (!og_code_has_samples(segment.code) || segment.symbols == 0)
        return 0;
    return (segment.symbols - 1) / OG_SYMBOLS_PER_SAMPLE;
}

OG_KERNEL_PART size_t og_filter_segment_samples_at(og_filter_segment segment) {
    return OG_FILTER_SEGMENT_HEAD_BYTES + segment.unit_bytes;
}

OG_KERNEL_PART size_t og_filter_segment_groups_at(og_filter_segment segment) {
    return og_filter_segment_samples_at(segment) + 2 * og_filter_segment_samples(segment);
}

/* The last group's planes end at the byte that holds its last symbol. */
OG_KERNEL_PART size_t og_filter_segment_plane_bytes(og_filter_segment segment, size_t group) {
    return og_min(8, og_divide_up(segment.symbols, 8) - 8 * group);
}

static inline size_t og_filter_segment_bytes(og_filter_segment segment) {
    return og_filter_segment_groups_at(segment) +
           og_divide_up(segment.symbols, 8) * og_code_width(segment.code);
}

OG_KERNEL_PART og_filter_segment og_filter_segment_read(const uint8_t *body, unsigned code) {
    const unsigned head = og_load_u16(body);
    og_filter_segment segment = {.unit = 1,
                                 .code = code,
                                 .symbols = head & OG_FILTER_SEGMENT_MAX_SYMBOLS,
                                 .unit_bytes = head >> OG_FILTER_SEGMENT_COUNT_BITS};
    if (segment.unit_bytes > 0)
        segment.unit = og_load_narrow(body + OG_FILTER_SEGMENT_HEAD_BYTES, segment.unit_bytes);
    return segment;
}

/* A segment of one member. */
og_filter_segment og_filter_segment_start(uint64_t unit, unsigned code);

/* Writes the symbols for gaps of up to 65,535 units that `code` can express, a byte each. */
void og_filter_segment_spell(unsigned code, const uint16_t *gaps, size_t count, uint8_t *symbols,
                             size_t symbol_count);

/* Writes og_filter_segment_bytes(). `symbols` is padded with zeros to a multiple of 8. */
void og_filter_segment_write(og_filter_segment segment, const uint8_t *symbols, uint8_t *body);

#endif
