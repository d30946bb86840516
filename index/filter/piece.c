#include "index/filter/piece.h"

/* In units. No code writes a longer gap in much less than a new segment takes. */
#define MAX_GAP 2048

/* A jump is a gap of this many times the mean, once a few gaps have shown the mean. */
#define JUMP_RATIO 32
#define GLANCE_GAPS 8

/* A constant stride this long is not given up for a code that could write the next gap. */
#define LONG_STRIDE_GAPS 96

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    while (b != 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

uint64_t og_piece_unit(const uint64_t *coordinates, size_t count) {
    uint64_t unit = 0, longest = 0;
    for (size_t i = 1; i < og_min(count, 2 * GLANCE_GAPS) && unit != 1; i++) {
        const uint64_t gap = coordinates[i] - coordinates[i - 1];
        if (gap == 0 || coordinates[i] < gap)
            break;
        const uint64_t finer = greatest_common_divisor(gap, unit);
        longest = gap > longest ? gap : longest;
        if (finer > OG_FILTER_SEGMENT_MAX_UNIT || longest / finer > MAX_GAP)
            break;
        unit = finer;
    }
    return unit == 0 ? 1 : unit;
}

static bool is_jump(uint64_t gap, og_extent so_far) {
    if (gap > MAX_GAP || so_far.span + gap > OG_FILTER_SEGMENT_MAX_SPAN)
        return true;
    if (so_far.span == so_far.gaps && so_far.gaps >= LONG_STRIDE_GAPS)
        return gap > 1;
    return gap * so_far.gaps > JUMP_RATIO * (so_far.span + so_far.gaps) &&
           so_far.gaps >= GLANCE_GAPS;
}

static void gather_gaps(og_piece *piece, uint64_t origin, uint64_t unit, og_extent so_far,
                        const uint64_t *coordinates, size_t count) {
    og_extent total = so_far;
    for (size_t i = 0; i < og_min(count, OG_PIECE_MAX_GAPS) && coordinates[i] > origin; i++) {
        uint64_t gap = coordinates[i] - origin;
        if (unit > 1) {
            if (gap % unit != 0)
                break;
            gap /= unit;
        }
        if (is_jump(gap, total))
            break;
        piece->gaps[i] = (uint16_t)gap;
        total = (og_extent){total.gaps + 1, total.span + gap};
        origin = coordinates[i];
    }
    piece->extent = (og_extent){total.gaps - so_far.gaps, total.span - so_far.span};
}

static void count_symbols(og_piece *piece) {
    const size_t count = piece->extent.gaps;
    uint16_t used_bits = 0;
    for (size_t i = 0; i < count; i++)
        used_bits |= (uint16_t)(piece->gaps[i] - 1);
    for (unsigned code = 0; code < OG_CODE_BITMAP; code++)
        piece->symbols[code] =
            used_bits < og_code_reach(code) ? (uint32_t)count : OG_PIECE_IMPOSSIBLE;

        /* Unrolled, each loop divides by a constant, eight gaps at a time. */
#pragma GCC unroll 8
    for (unsigned code = OG_CODE_BITMAP; code < OG_CODES; code++) {
        uint16_t skips = 0;
        if (used_bits >= og_code_reach(code))
            for (size_t i = 0; i < count; i++)
                skips += (uint16_t)((uint16_t)(piece->gaps[i] - 1) / og_code_reach(code));
        piece->symbols[code] = (uint32_t)count + skips;
    }
}

/* A bitmap is probed in half the time of a code with samples. That is worth up to half a bit a key,
 * for as long as it keeps the bitmap below three and a half. */
static size_t slowness_bits(og_extent extent) {
    const size_t affordable_bits = extent.gaps * 7 / 2;
    return og_min(extent.gaps / 2, affordable_bits - og_min(affordable_bits, extent.span));
}

static uint32_t bits_in(const og_piece *piece, unsigned code) {
    const size_t symbols = piece->symbols[code];
    if (symbols == OG_PIECE_IMPOSSIBLE)
        return OG_PIECE_IMPOSSIBLE;
    size_t bits = symbols * og_code_width(code);
    if (og_code_has_samples(code))
        bits += symbols * 16 / OG_SYMBOLS_PER_SAMPLE + slowness_bits(piece->extent);
    return (uint32_t)bits;
}

void og_piece_measure(og_piece *piece, uint64_t origin, uint64_t unit, og_extent so_far,
                      const uint64_t *coordinates, size_t count) {
    gather_gaps(piece, origin, unit, so_far, coordinates, count);
    count_symbols(piece);
    piece->best_code = 0;
    for (unsigned code = 0; code < OG_CODES; code++) {
        piece->bits[code] = bits_in(piece, code);
        if (piece->bits[code] < piece->bits[piece->best_code])
            piece->best_code = code;
    }
}

size_t og_piece_hopeless(const uint64_t *coordinates, size_t count) {
    size_t hopeless = 0;
    for (const uint64_t *next = coordinates; hopeless + GLANCE_GAPS < count; next++, hopeless++) {
        const bool is_dense = next[GLANCE_GAPS] - next[0] <= MAX_GAP;
        const bool is_regular = next[1] - next[0] == next[2] - next[1];
        if (is_dense || is_regular)
            break;
    }
    return hopeless;
}
