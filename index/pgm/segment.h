/* Integer separators as a line, with a few bits each that correct it.
 *
 * The first separator, the head, is exact. The rest lie on a grid of 2^shift, and counted in grid
 * steps from the head, separator i is
 *
 *     floor(slope * i) + correction[i] - correction[0]
 *
 * The corrections' width bounds the line's error, so a search looks only around its prediction. */
#ifndef OG_INDEX_PGM_SEGMENT_H
#define OG_INDEX_PGM_SEGMENT_H

#include "index/pgm/bit_field.h"
#include "pager/bytes.h"

#define OG_SEGMENT_RECORD_BYTES 8
#define OG_SEGMENT_TYPICAL_BYTES (OG_SEGMENT_RECORD_BYTES + 4) /* with its head */
#define OG_SEGMENT_MAX_COUNT 128
#define OG_SEGMENT_MAX_WIDTH 31
#define OG_SLOPE_FRACTION_BITS 7
#define OG_SLOPE_MANTISSA_BITS 14

/* Above any separator's distance from its head, yet small enough to scale without overflow. */
#define OG_SEGMENT_FAR_STEPS (UINT64_C(1) << 50)

typedef struct og_segment {
    uint32_t rank; /* separators in the model's earlier segments */
    uint32_t count;
    uint32_t offset; /* of its corrections among the model's, in bytes */
    uint32_t shift, width;
    uint32_t slope_code; /* a mantissa, less one, under an exponent */
} og_segment;

static inline og_segment og_segment_unpack(uint64_t record) {
    return (og_segment){.rank = og_bit_field(record, 0, 15),
                        .count = og_bit_field(record, 15, 7) + 1,
                        .offset = og_bit_field(record, 22, 12),
                        .shift = og_bit_field(record, 34, 6),
                        .width = og_bit_field(record, 40, 5),
                        .slope_code = og_bit_field(record, 45, 19)};
}

static inline uint64_t og_segment_pack(og_segment segment) {
    return segment.rank | (uint64_t)(segment.count - 1) << 15 | (uint64_t)segment.offset << 22 |
           (uint64_t)segment.shift << 34 | (uint64_t)segment.width << 40 |
           (uint64_t)segment.slope_code << 45;
}

/* In fixed point, and never zero. */
static inline uint64_t og_segment_slope(og_segment segment) {
    return ((segment.slope_code & og_low_mask(OG_SLOPE_MANTISSA_BITS)) + 1)
           << (segment.slope_code >> OG_SLOPE_MANTISSA_BITS);
}

static inline uint64_t og_segment_line(og_segment segment, size_t position) {
    return og_segment_slope(segment) * position >> OG_SLOPE_FRACTION_BITS;
}

static inline size_t og_segment_correction_bytes(og_segment segment) {
    return og_divide_up((size_t)segment.count * segment.width, 8);
}

static inline uint64_t og_segment_correction(og_segment segment, const uint8_t *corrections,
                                             size_t position) {
    const size_t bit = position * segment.width;
    return og_bit_field(og_load_u64(corrections + segment.offset + bit / 8), bit % 8,
                        segment.width);
}

/* How many of the model's separators are at most `word`, which is at least the segment's head. */
static inline size_t og_segment_rank(og_segment segment, const uint8_t *corrections, uint64_t head,
                                     uint64_t word) {
    if (segment.count == 1)
        return segment.rank + 1;
    const uint64_t steps = (word >> segment.shift) - (head >> segment.shift);
    const uint64_t goal = (steps < OG_SEGMENT_FAR_STEPS ? steps : OG_SEGMENT_FAR_STEPS) +
                          og_segment_correction(segment, corrections, 0);

    /* Past `predicted` the line alone is above the goal. `error` places before it, not even the
     * greatest correction lifts it there. */
    const uint64_t slope = og_segment_slope(segment), last = segment.count - 1;
    const uint64_t predicted = (((goal + 1) << OG_SLOPE_FRACTION_BITS) - 1) / slope;
    const uint64_t error =
        ((og_low_mask(segment.width) << OG_SLOPE_FRACTION_BITS) + slope - 1) / slope;
    size_t span = (size_t)(error < last ? error : last);
    size_t found = og_max((size_t)(predicted < last ? predicted : last), span) - span;
    for (; span > 0; span /= 2) {
        const size_t probe = found + (span + 1) / 2;
        const uint64_t separator =
            og_segment_line(segment, probe) + og_segment_correction(segment, corrections, probe);
        found = separator <= goal ? probe : found;
    }
    return segment.rank + found + 1;
}

/* A separator must be above `low` and at most `high`. */
typedef struct og_gap {
    uint64_t low, high;
} og_gap;

/* The coarsest grid, as a shift, that has a point in the gap. */
static inline unsigned og_gap_shift(og_gap gap) {
    return og_bit_width((gap.low ^ gap.high) >> 1);
}

static inline uint64_t og_gap_roundest(og_gap gap) {
    return gap.high & ~og_low_mask(og_gap_shift(gap));
}

/* The segment over the first one or more of these gaps that costs least, among the
 * longest at each of several errors. Its
 * head is og_gap_roundest(gaps[0]), and its rank and offset are left to the caller. */
og_segment og_segment_choose(const og_gap *gaps, size_t count);

/* `corrections` is zero from the segment's offset on, and eight bytes longer than they need. */
void og_segment_write(og_segment segment, const og_gap *gaps, uint8_t *corrections);

#endif
