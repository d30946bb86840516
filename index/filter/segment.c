#include "index/filter/segment.h"

og_filter_segment og_filter_segment_start(uint64_t unit, unsigned code) {
    return (og_filter_segment){
        .unit = unit, .code = code, .unit_bytes = unit == 1 ? 0 : og_narrow_bytes(unit)};
}

void og_filter_segment_spell(unsigned code, const uint16_t *gaps, size_t count, uint8_t *symbols,
                             size_t symbol_count) {
    /* Starting from all skips and dividing by a reciprocal leaves no branch that depends on a gap.
     * The quotient is exact, since a gap times the reach is below 2^32. */
    const unsigned reach = og_code_reach(code);
    const uint64_t reciprocal = (UINT64_C(1) << 32) / reach + 1;
    memset(symbols, (int)reach, symbol_count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t beyond_one = gaps[i] - 1U, skips = beyond_one * reciprocal >> 32;
        symbols += skips;
        *symbols++ = (uint8_t)(beyond_one - skips * reach);
    }
}

static void write_samples(og_filter_segment segment, const uint8_t *symbols, uint8_t *samples) {
    const uint8_t longest = (uint8_t)(og_code_reach(segment.code) - 1);
    unsigned distance = 0;
    for (size_t sample = 0; sample < og_filter_segment_samples(segment); sample++) {
        for (size_t i = 0; i < OG_SYMBOLS_PER_SAMPLE; i++, symbols++)
            distance += 1U + (*symbols < longest ? *symbols : longest);
        og_store_u16(samples + 2 * sample, (uint16_t)distance);
    }
}

/* Bit j of each of eight symbols. */
static uint8_t plane_byte(const uint8_t *symbols, unsigned j) {
    return (uint8_t)((og_load_u64(symbols) >> j & OG_EACH_BYTE) * UINT64_C(0x0102040810204080) >>
                     56);
}

void og_filter_segment_write(og_filter_segment segment, const uint8_t *symbols, uint8_t *body) {
    og_store_u16(body,
                 (uint16_t)(segment.symbols | segment.unit_bytes << OG_FILTER_SEGMENT_COUNT_BITS));
    og_store_narrow(body + OG_FILTER_SEGMENT_HEAD_BYTES, segment.unit, segment.unit_bytes);
    write_samples(segment, symbols, body + og_filter_segment_samples_at(segment));
    uint8_t *next = body + og_filter_segment_groups_at(segment);
    for (size_t group = 0; group * 64 < segment.symbols; group++)
        for (unsigned j = 0; j < og_code_width(segment.code); j++)
            for (size_t i = 0; i < og_filter_segment_plane_bytes(segment, group); i++)
                *next++ = plane_byte(symbols + group * 64 + i * 8, j);
}
