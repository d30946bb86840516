#include "index/pgm/model.h"

static size_t corrections_offset(og_model_header header) {
    return OG_MODEL_HEADER_BYTES + header.count * (header.head_bytes + OG_SEGMENT_RECORD_BYTES);
}

bool og_model_is_valid(const uint8_t *model, size_t room) {
    if (room < OG_MODEL_HEADER_BYTES)
        return false;
    const og_model_header header = og_model_header_load(model);
    if (header.count == 0 || corrections_offset(header) > room)
        return false;
    const uint8_t *records = model + OG_MODEL_HEADER_BYTES + header.count * header.head_bytes;
    for (size_t i = 0; i < header.count; i++) {
        const og_segment segment =
            og_segment_unpack(og_load_u64(records + i * OG_SEGMENT_RECORD_BYTES));
        if (corrections_offset(header) + segment.offset + og_segment_correction_bytes(segment) >
            room)
            return false;
    }
    return true;
}

/* The header for the draft's first `count` - 1 segments and one that starts at `last_head`. Heads
 * are above the low end of a gap, so none is zero. */
static og_model_header header_for(const og_model_draft *draft, size_t count, uint64_t last_head) {
    const uint64_t base = count > 1 ? draft->heads[0] : last_head;
    const unsigned shift = (unsigned)__builtin_ctzll(draft->head_bits | last_head);
    return (og_model_header){.base = base,
                             .prefix_bytes = draft->prefix_bytes,
                             .count = count,
                             .head_bytes = (og_bit_width((last_head - base) >> shift | 1) + 7) / 8,
                             .head_shift = shift};
}

static og_model_header draft_header(const og_model_draft *draft) {
    return header_for(draft, draft->count, draft->heads[draft->count - 1]);
}

size_t og_model_draft_bytes(const og_model_draft *draft) {
    return draft->count == 0 ? 0
                             : corrections_offset(draft_header(draft)) + draft->corrections_size;
}

size_t og_model_draft_bytes_with(const og_model_draft *draft, og_segment segment,
                                 const og_gap *gaps) {
    return corrections_offset(header_for(draft, draft->count + 1, og_gap_roundest(gaps[0]))) +
           draft->corrections_size + og_segment_correction_bytes(segment);
}

void og_model_draft_add(og_model_draft *draft, og_segment segment, const og_gap *gaps) {
    const uint64_t head = og_gap_roundest(gaps[0]);
    segment.rank = (uint32_t)draft->separators;
    segment.offset = (uint32_t)draft->corrections_size;
    og_segment_write(segment, gaps, draft->corrections);
    const uint64_t record = og_segment_pack(segment);
    draft->heads[draft->count] = head;
    draft->records[draft->count++] = record;
    draft->head_bits |= head;
    draft->separators += segment.count;
    draft->corrections_size += og_segment_correction_bytes(segment);

    const og_segment stored = og_segment_unpack(record);
    for (size_t i = 1; i < segment.count; i++)
        draft->has_misread |=
            og_segment_rank(stored, draft->corrections, head, gaps[i].low) != segment.rank + i ||
            og_segment_rank(stored, draft->corrections, head, gaps[i].high) != segment.rank + i + 1;
}

bool og_model_draft_finish(og_model_draft *draft, uint8_t *model) {
    const og_model_header header = draft_header(draft);
    og_store_u64(model, header.base);
    og_store_u64(model + 8, header.prefix_bytes | header.count << 16 |
                                (uint64_t)(header.head_bytes - 1) << 32 |
                                (uint64_t)header.head_shift << 40);
    uint8_t *at = model + OG_MODEL_HEADER_BYTES;
    for (size_t i = 0; i < draft->count; i++, at += header.head_bytes)
        og_store_u64(at, (draft->heads[i] - header.base) >> header.head_shift);
    for (size_t i = 0; i < draft->count; i++, at += OG_SEGMENT_RECORD_BYTES)
        og_store_u64(at, draft->records[i]);
    memcpy(at, draft->corrections, draft->corrections_size);

    bool reads_back = !draft->has_misread;
    for (size_t i = 0; i < draft->count; i++) {
        const size_t rank = og_segment_unpack(draft->records[i]).rank;
        reads_back &= og_model_rank_word(model, draft->heads[i] - 1) == rank &&
                      og_model_rank_word(model, draft->heads[i]) == rank + 1;
    }
    memset(draft, 0, sizeof *draft);
    return reads_back;
}
