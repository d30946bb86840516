/* Whether a segment has a member at some distance from its first. */
#ifndef OG_INDEX_FILTER_SEGMENT_SEARCH_H
#define OG_INDEX_FILTER_SEGMENT_SEARCH_H

#include "index/filter/segment.h"

typedef struct og_group {
    uint64_t planes[OG_CODE_MAX_WIDTH];
    uint64_t skips; /* the symbols that lead to no member */
} og_group;

OG_KERNEL_PART og_group og_group_read(const uint8_t *groups, og_filter_segment segment,
                                      size_t number, size_t width) {
    og_group group = {.skips = og_code_has_skips(segment.code) ? UINT64_MAX : 0};
    const size_t plane_bytes = og_filter_segment_plane_bytes(segment, number);
#pragma GCC unroll 8
    for (size_t j = 0; j < width; j++) {
        group.planes[j] = og_load_u64(groups + number * 8 * width + j * plane_bytes);
        group.skips &= group.planes[j];
    }
    return group;
}

/* The distance that a group's first `count` symbols cover, for 1 to 64 of them. */
OG_KERNEL_PART size_t og_group_distance(const og_group *group, size_t count, size_t width) {
    const size_t unwanted = 64 - count;
    size_t distance = count - (size_t)__builtin_popcountll(group->skips << unwanted);
#pragma GCC unroll 8
    for (size_t j = 0; j < width; j++)
        distance += (size_t)__builtin_popcountll(group->planes[j] << unwanted) << j;
    return distance;
}

/* `value` or 0, without a branch: which way a search turns cannot be predicted. */
OG_KERNEL_PART size_t og_only_if(bool condition, size_t value) {
    return value & -(size_t)condition;
}

/* Eight bits as eight bytes of 0 or 1, with the lowest bit in the highest byte. */
OG_KERNEL_PART uint64_t og_spread_bits(uint64_t bits) {
    return (uint8_t)bits * UINT64_C(0x8040201008040201) >> 7 & OG_EACH_BYTE;
}

/* Which of the eight symbols after `before` ends `distance` further on, or else 8. Their running
 * sums each take a byte, so the width is at most 4. */
OG_KERNEL_PART size_t og_group_match_eight(const og_group *group, size_t before, size_t distance,
                                           size_t width) {
    uint64_t steps = OG_EACH_BYTE - og_spread_bits(group->skips >> before);
#pragma GCC unroll 4
    for (size_t j = 0; j < width; j++)
        steps += og_spread_bits(group->planes[j] >> before) << j;
    const uint64_t sums = __builtin_bswap64(steps) * OG_EACH_BYTE;
    const uint64_t differences = sums ^ og_min(distance, UINT8_MAX) * OG_EACH_BYTE;
    const uint64_t matches = (differences - OG_EACH_BYTE) & ~differences & 0x80 * OG_EACH_BYTE;
    return matches == 0 ? 8 : (size_t)__builtin_ctzll(matches) / 8;
}

/* Searches the two groups after a sample. What lies past the last symbol is read as more symbols,
 * and only the result is checked against the count. */
OG_KERNEL_PART bool og_groups_reach(const uint8_t *groups, og_filter_segment segment, size_t number,
                                    size_t distance, size_t width) {
    og_group group = og_group_read(groups, segment, number, width);
    const size_t whole = og_group_distance(&group, 64, width);
    const bool is_in_second = (whole < distance) & (64 * (number + 1) < segment.symbols);
    number += is_in_second;
    distance -= og_only_if(is_in_second, whole);
    group = og_group_read(groups, segment, number, width);

    const size_t last_step = width <= 4 ? 8 : 1;
    size_t symbol = 0, covered = 0;
#pragma GCC unroll 6
    for (size_t step = 32; step >= last_step; step /= 2) {
        const size_t further = og_group_distance(&group, symbol + step, width);
        symbol += og_only_if(further < distance, step);
        covered += og_only_if(further < distance, further - covered);
    }
    bool is_reached;
    if (last_step == 8) {
        const size_t match = og_group_match_eight(&group, symbol, distance - covered, width);
        is_reached = match < 8;
        symbol += match % 8;
    } else {
        is_reached = og_group_distance(&group, symbol + 1, width) == distance;
    }
    return is_reached & !(group.skips >> symbol & 1) & (64 * number + symbol < segment.symbols);
}

/* How many samples are less than `distance`. They lie close to a line, so a guess is nearly always
 * right, and the processor fetches the groups while it is being checked. */
OG_KERNEL_PART size_t og_samples_below(const uint8_t *samples, size_t count, size_t distance) {
    if (count == 0)
        return 0;
    const uint32_t last = og_load_u16(samples + 2 * (count - 1));
    size_t below = og_min(count, (uint32_t)(distance * count) / (last + 1));
    while (below < count && og_load_u16(samples + 2 * below) < distance)
        below++;
    while (below > 0 && og_load_u16(samples + 2 * (below - 1)) >= distance)
        below--;
    return below;
}

OG_KERNEL_PART bool og_sampled_segment_reaches(const uint8_t *body, og_filter_segment segment,
                                               size_t distance) {
    const uint8_t *samples = body + og_filter_segment_samples_at(segment);
    const size_t block = og_samples_below(samples, og_filter_segment_samples(segment), distance);
    /* Block 0 has no sample, and what precedes the samples is read and dropped. */
    distance -= og_only_if(block > 0, og_load_u16(samples + 2 * block - 2));

    /* A constant width keeps the planes in registers. */
    const uint8_t *groups = body + og_filter_segment_groups_at(segment);
    const size_t width = og_code_width(segment.code);
    switch (width) {
    case 1:
        return og_groups_reach(groups, segment, 2 * block, distance, 1);
    case 2:
        return og_groups_reach(groups, segment, 2 * block, distance, 2);
    case 3:
        return og_groups_reach(groups, segment, 2 * block, distance, 3);
    case 4:
        return og_groups_reach(groups, segment, 2 * block, distance, 4);
    default:
        return og_groups_reach(groups, segment, 2 * block, distance, width);
    }
}

/* Reads up to 8 bytes past the segment's end, and ignores them. */
OG_KERNEL_PART bool og_filter_segment_contains(const uint8_t *body, unsigned code,
                                               uint64_t distance) {
    if (distance == 0)
        return true;
    og_filter_segment segment = og_filter_segment_read(body, code);
    if (segment.unit_bytes > 0) {
        if (distance % segment.unit != 0)
            return false;
        distance /= segment.unit;
        /* Stepping over the unit only here lets other probes fetch a bit before the head is in. */
        body += segment.unit_bytes;
        segment.unit_bytes = 0;
    }
    if (og_code_has_samples(code))
        return distance <= OG_FILTER_SEGMENT_MAX_SPAN &&
               og_sampled_segment_reaches(body, segment, distance);
    if (distance > segment.symbols)
        return false;
    const size_t symbol = distance - 1;
    return code == OG_CODE_STRIDE ||
           !(body[og_filter_segment_groups_at(segment) + symbol / 8] >> symbol % 8 & 1);
}

#endif
