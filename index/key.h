/* Keys: their order, their hash, and their bytes as integers. */
#ifndef OG_INDEX_KEY_H
#define OG_INDEX_KEY_H

#include "pager/bytes.h"

#include <ogive/types.h>
#include <xxhash.h>

static inline bool og_key_is_end(og_slice key) {
    return key.size == SIZE_MAX;
}

/* The eight bytes from `offset` on as a big-endian integer, padded with zeros past the key's end.
 * Among keys that agree before `offset`, a lesser word means a lesser key. */
static inline uint64_t og_key_word(og_slice key, size_t offset) {
    const uint8_t *bytes = key.data;
    if (offset + 8 <= key.size)
        return og_load_be64(bytes + offset);
    if (offset >= key.size)
        return 0;
    if (key.size >= 8)
        return og_load_be64(bytes + key.size - 8) << (8 * (offset + 8 - key.size));
    if (key.size >= 4) /* two loads that overlap */
        return ((uint64_t)og_load_be32(bytes) << 32 | (uint64_t)og_load_be32(bytes + key.size - 4)
                                                          << (64 - 8 * key.size))
               << 8 * offset;
    uint64_t word = 0;
    for (size_t i = offset; i < key.size; i++)
        word |= (uint64_t)bytes[i] << (56 - 8 * (i - offset));
    return word;
}

/* How many leading bytes two keys share. */
static inline size_t og_key_shared_bytes(og_slice a, og_slice b) {
    const size_t limit = og_min(a.size, b.size);
    for (size_t offset = 0; offset < limit; offset += 8) {
        const uint64_t difference = og_key_word(a, offset) ^ og_key_word(b, offset);
        if (difference != 0)
            return og_min(limit, offset + (size_t)__builtin_clzll(difference) / 8);
    }
    return limit;
}

/* memcmp order, with a prefix before the keys that extend it. Neither may be OG_END. */
static inline int og_key_compare(og_slice a, og_slice b) {
    const size_t limit = og_min(a.size, b.size);
    for (size_t offset = 0; offset < limit; offset += 8) {
        const uint64_t left = og_key_word(a, offset), right = og_key_word(b, offset);
        if (left != right)
            return left < right ? -1 : 1;
    }
    return (a.size > b.size) - (a.size < b.size);
}

/* As og_key_compare(), where either may be OG_END. */
static inline int og_bound_compare(og_slice a, og_slice b) {
    if (og_key_is_end(a) || og_key_is_end(b))
        return (int)og_key_is_end(a) - (int)og_key_is_end(b);
    return og_key_compare(a, b);
}

static inline bool og_key_equal(og_slice a, og_slice b) {
    return a.size == b.size && og_key_compare(a, b) == 0;
}

/* Filters store bits of this hash, so it is part of the file format. */
static inline uint64_t og_key_hash(og_slice key) {
    return XXH3_64bits(key.data, key.size);
}

#endif
