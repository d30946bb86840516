/* A front-coded list of separators, searched without rebuilding any of them.
 *
 *     | header: 4 | entries: 1 to 4 bytes each | tails |
 *
 * A fence is `depth` bytes of the one before it, a byte that differs, and a tail. The first follows
 * a head, which is stored elsewhere. From its top bits down, an entry is
 *
 *     | max_depth - depth | the byte that differs | the tail's size |
 *
 * Code a key likewise against the last fence that it passed. Then a lesser entry is a lesser fence
 * and a greater entry a greater one, and only a tie has to look at a tail. */
#ifndef OG_INDEX_PGM_FENCES_H
#define OG_INDEX_PGM_FENCES_H

#include "index/key.h"
#include "index/pgm/bit_field.h"

#define OG_FENCES_HEADER_BYTES 4
#define OG_FENCES_MAX_COUNT 255

typedef struct og_fences_header {
    size_t count, max_depth;
    unsigned entry_bytes, tail_size_bits;
} og_fences_header;

static inline og_fences_header og_fences_header_load(const uint8_t *list) {
    const uint32_t word = og_load_u32(list);
    return (og_fences_header){.count = og_bit_field(word, 0, 8),
                              .entry_bytes = og_bit_field(word, 8, 2) + 1,
                              .tail_size_bits = og_bit_field(word, 12, 4),
                              .max_depth = og_bit_field(word, 16, 16)};
}

/* How many bytes of `tail` the key has from `offset` on. Loads up to eight bytes past the tail. */
static inline size_t og_fences_match_tail(const uint8_t *tail, size_t tail_size, og_slice key,
                                          size_t offset) {
    const size_t limit = og_min(tail_size, key.size - offset);
    for (size_t done = 0;; done += 8) {
        const uint64_t difference = og_load_be64(tail + done) ^ og_key_word(key, offset + done);
        if (difference != 0)
            return og_min(limit, done + (size_t)__builtin_clzll(difference) / 8);
        if (done + 8 >= limit)
            return limit;
    }
}

/* How many fences are at most `key`, which is at least the head. `matched` comes in as the bytes
 * that the key shares with the head, and goes out as those it shares with the last such fence. */
static inline size_t og_fences_rank(const uint8_t *list, og_slice key, size_t *matched) {
    const og_fences_header header = og_fences_header_load(list);
    const uint64_t entry_mask = og_low_mask(8 * header.entry_bytes);
    const uint64_t size_mask = og_low_mask(header.tail_size_bits);
    const uint8_t *bytes = key.data;
    const uint8_t *at = list + OG_FENCES_HEADER_BYTES;
    const uint8_t *tail = at + header.count * header.entry_bytes;
    size_t rank = 0;
    while (rank < header.count && *matched < key.size && *matched <= header.max_depth) {
        const uint64_t code = ((header.max_depth - *matched) << 8 | bytes[*matched])
                              << header.tail_size_bits;
        uint64_t entry;
        while ((entry = og_load_u32(at) & entry_mask) < code) {
            at += header.entry_bytes;
            tail += entry & size_mask;
            if (++rank == header.count)
                return rank;
        }
        const size_t tail_size = entry - code;
        if (tail_size > size_mask)
            break;
        const size_t common = og_fences_match_tail(tail, tail_size, key, *matched + 1);
        const size_t reached = *matched + 1 + common;
        if (common < tail_size && (reached == key.size || bytes[reached] < tail[common]))
            break;
        *matched = reached;
        at += header.entry_bytes;
        tail += tail_size;
        rank++;
    }
    return rank;
}

/* True if the list lies within `room` bytes. Eight more must be readable, here and in a search. */
bool og_fences_are_valid(const uint8_t *list, size_t room);

typedef struct og_fence {
    const uint8_t *suffix; /* the byte that differs, then the tail */
    uint16_t depth, tail_size;
} og_fence;

/* Borrows `separator`, which is greater than `previous`. */
og_fence og_fence_after(og_slice previous, og_slice separator);

size_t og_fences_bytes(const og_fence *fences, size_t count);

/* Returns the bytes written. */
size_t og_fences_write(const og_fence *fences, size_t count, uint8_t *list);

#endif
