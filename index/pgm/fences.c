#include "index/pgm/fences.h"

bool og_fences_are_valid(const uint8_t *list, size_t room) {
    if (room < OG_FENCES_HEADER_BYTES)
        return false;
    const og_fences_header header = og_fences_header_load(list);
    size_t size = OG_FENCES_HEADER_BYTES + header.count * header.entry_bytes;
    if (size > room)
        return false;
    const uint8_t *entries = list + OG_FENCES_HEADER_BYTES;
    for (size_t i = 0; i < header.count; i++)
        size += og_load_u32(entries + i * header.entry_bytes) & og_low_mask(header.tail_size_bits);
    return size <= room;
}

og_fence og_fence_after(og_slice previous, og_slice separator) {
    const size_t depth = og_key_shared_bytes(previous, separator);
    return (og_fence){.suffix = (const uint8_t *)separator.data + depth,
                      .depth = (uint16_t)depth,
                      .tail_size = (uint16_t)(separator.size - depth - 1)};
}

/* The narrowest entries that hold these fences. */
static og_fences_header header_for(const og_fence *fences, size_t count) {
    size_t min_depth = count > 0 ? fences[0].depth : 0, max_depth = 0, max_tail_size = 0;
    for (size_t i = 0; i < count; i++) {
        min_depth = og_min(min_depth, fences[i].depth);
        max_depth = og_max(max_depth, fences[i].depth);
        max_tail_size = og_max(max_tail_size, fences[i].tail_size);
    }
    const unsigned tail_size_bits = og_bit_width(max_tail_size);
    const unsigned entry_bits = og_bit_width(max_depth - min_depth) + 8 + tail_size_bits;
    return (og_fences_header){.count = count,
                              .max_depth = max_depth,
                              .entry_bytes = (entry_bits + 7) / 8,
                              .tail_size_bits = tail_size_bits};
}

size_t og_fences_bytes(const og_fence *fences, size_t count) {
    size_t size = OG_FENCES_HEADER_BYTES + count * header_for(fences, count).entry_bytes;
    for (size_t i = 0; i < count; i++)
        size += fences[i].tail_size;
    return size;
}

size_t og_fences_write(const og_fence *fences, size_t count, uint8_t *list) {
    const og_fences_header header = header_for(fences, count);
    og_store_u32(list, (uint32_t)(count | (header.entry_bytes - 1) << 8 |
                                  header.tail_size_bits << 12 | header.max_depth << 16));
    uint8_t *entries = list + OG_FENCES_HEADER_BYTES;
    uint8_t *tail = entries + count * header.entry_bytes;
    for (size_t i = 0; i < count; i++) {
        const size_t code = (header.max_depth - fences[i].depth) << 8 | fences[i].suffix[0];
        uint8_t entry[4];
        og_store_u32(entry, (uint32_t)(code << header.tail_size_bits | fences[i].tail_size));
        memcpy(entries + i * header.entry_bytes, entry, header.entry_bytes);
        memcpy(tail, fences[i].suffix + 1, fences[i].tail_size);
        tail += fences[i].tail_size;
    }
    return (size_t)(tail - list);
}
