/* Whether a segment has a member at some distance from its first. */
#ifndef OG_INDEX_FILTER_SEGMENT_SEARCH_H
#define OG_INDEX_FILTER_SEGMENT_SEARCH_H

#include "index/filter/segment.h"

typedef struct og_group {
    uint64_t planes[OG_CODE_MAX_WIDTH];
    uint64_t skips; /* the symbols that lead to no member */
} og_group;

OG_KERNEL_PART og_group og_group_read(const uint8_t *groups, og_segment segment, size_t number,
                                      size_t width) {
    og_group group = {.skips = og_code_has_skips(segment.code) ? UINT64_MAX : 0};
    const size_t plane_bytes = og_segment_plane_bytes(segment, number);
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

/* Searches the two groups after a sample. What lies past the last symbol is read as more symbols,
 * and only the result is checked against the count. */
OG_KERNEL_PART bool og_groups_reach(const uint8_t *groups, og_segment segment, size_t number,
                                    size_t distance, size_t width) {
    og_group group = og_group_read(groups, segment, number, width);
    const size_t whole = og_group_distance(&group, 64, width);
    const bool is_in_second = (whole < distance) & (64 * (number + 1) < segment.symbols);
    number += is_in_second;
    distance -= og_only_if(is_in_second, whole);
    group = og_group_read(groups, segment, number, width);

    size_t before = 0;
#pragma GCC unroll 6
    for (size_t step = 32; step > 0; step /= 2)
        before += og_only_if(og_group_distance(&group, before + step, width) < distance, step);
    return (og_group_distance(&group, before + 1, width) == distance) &
           !(group.skips >> before & 1) & (64 * number + before < segment.symbols);
}

OG_KERNEL_PART bool og_sampled_segment_reaches(const uint8_t *body, og_segment segment,
                                               size_t distance) {
    /* The first 128 symbols have no sample, so this points at one that is never read. */
    const uint8_t *samples = body + og_segment_samples_at(segment) - 2;
    size_t block = 0;
    for (size_t left = og_segment_samples(segment) + 1; left > 1; left -= left / 2)
        block += og_only_if(og_load_u16(samples + 2 * (block + left / 2)) < distance, left / 2);
    distance -= og_only_if(block > 0, og_load_u16(samples + 2 * block));

    /* A constant width keeps the planes in registers. */
    const uint8_t *groups = body + og_segment_groups_at(segment);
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
OG_KERNEL_PART bool og_segment_contains(const uint8_t *body, unsigned code, uint64_t distance) {
    if (distance == 0)
        return true;
    const og_segment segment = og_segment_read(body, code);
    if (segment.unit_bytes > 0) {
        if (distance % segment.unit != 0)
            return false;
        distance /= segment.unit;
    }
    if (og_code_has_samples(code))
        return distance <= OG_SEGMENT_MAX_SPAN &&
               og_sampled_segment_reaches(body, segment, distance);
    if (distance > segment.symbols)
        return false;
    const size_t symbol = distance - 1;
    return code == OG_CODE_STRIDE ||
           !(body[og_segment_groups_at(segment) + symbol / 8] >> symbol % 8 & 1);
}

#endif
