/* A stretch of separators as segments over the eight bytes that follow their shared prefix.
 *
 *     | header: 16 | heads: 1 to 8 bytes each | records: 8 each | corrections |
 *
 * Heads sit together, less the first head and any low bits that are zero in all, so that a search
 * crosses few cache lines. */
#ifndef OG_INDEX_PGM_MODEL_H
#define OG_INDEX_PGM_MODEL_H

#include "index/key.h"
#include "index/pgm/segment.h"
#include "pager/page.h"

#define OG_MODEL_HEADER_BYTES 16
#define OG_MODEL_MAX_SEGMENTS 320

typedef struct og_model_header {
    uint64_t base;
    size_t prefix_bytes, count;
    unsigned head_bytes, head_shift;
} og_model_header;

static inline og_model_header og_model_header_load(const uint8_t *model) {
    const uint64_t word = og_load_u64(model + 8);
    return (og_model_header){.base = og_load_u64(model),
                             .prefix_bytes = og_bit_field(word, 0, 16),
                             .count = og_bit_field(word, 16, 16),
                             .head_bytes = og_bit_field(word, 32, 3) + 1,
                             .head_shift = og_bit_field(word, 40, 6)};
}

/* How many separators are at most `word`. */
static inline size_t og_model_rank_word(const uint8_t *model, uint64_t word) {
    const og_model_header header = og_model_header_load(model);
    const uint8_t *heads = model + OG_MODEL_HEADER_BYTES;
    const uint8_t *records = heads + header.count * header.head_bytes;
    const uint64_t head_mask = UINT64_MAX >> (64 - 8 * header.head_bytes);
    /* A word below the base wraps around, and its rank is masked away at the end. */
    const uint64_t goal = (word - header.base) >> header.head_shift;
    size_t found = 0;
    const uint8_t *at = heads; /* kept beside `found`, so that no step waits for a multiplication */
    for (size_t span = header.count - 1; span > 0; span /= 2) {
        const size_t step = (span + 1) / 2;
        const uint8_t *probe = at + step * header.head_bytes;
        __builtin_prefetch(records + (found + step) * OG_SEGMENT_RECORD_BYTES);
        const bool is_passed = (og_load_u64(probe) & head_mask) <= goal;
        found += step & og_mask_if(is_passed);
        at = is_passed ? probe : at;
    }
    const uint64_t head = og_load_u64(at) & head_mask;
    return og_mask_if(word >= header.base) &
           og_segment_rank(
               og_segment_unpack(og_load_u64(records + found * OG_SEGMENT_RECORD_BYTES)),
               records + header.count * OG_SEGMENT_RECORD_BYTES,
               header.base + (head << header.head_shift), word);
}

/* How many separators are at most `key`, which is at least the stretch's head and shares `matched`
 * bytes with it. The prefix is the head's, so a key that leaves it is above them all. */
static inline size_t og_model_rank(const uint8_t *model, og_slice key, size_t matched) {
    const size_t prefix_bytes = og_model_header_load(model).prefix_bytes;
    return og_model_rank_word(model,
                              matched < prefix_bytes ? UINT64_MAX : og_key_word(key, prefix_bytes));
}

/* True if the model lies within `room` bytes. Eight more must be readable in a search. */
bool og_model_is_valid(const uint8_t *model, size_t room);

/* A model being built. Zeroed, it is empty. */
typedef struct og_model_draft {
    size_t prefix_bytes, count, separators, corrections_size;
    uint64_t head_bits; /* set in any head */
    bool has_misread;   /* a search went wrong on what was written */
    uint64_t heads[OG_MODEL_MAX_SEGMENTS], records[OG_MODEL_MAX_SEGMENTS];
    uint8_t corrections[OG_PAGE_BYTES];
} og_model_draft;

size_t og_model_draft_bytes(const og_model_draft *draft);

/* The size that og_model_draft_add() would bring it to. */
size_t og_model_draft_bytes_with(const og_model_draft *draft, og_segment segment,
                                 const og_gap *gaps);

/* The result must fit a page, and have at most OG_MODEL_MAX_SEGMENTS. */
void og_model_draft_add(og_model_draft *draft, og_segment segment, const og_gap *gaps);

/* Writes a draft that has a segment, and empties it. Returns false if it does not read back. */
bool og_model_draft_finish(og_model_draft *draft, uint8_t *model);

#endif
