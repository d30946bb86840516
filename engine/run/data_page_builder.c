#include "engine/run/data_page_builder.h"

#include "engine/codec.h"

static size_t row_cost_bytes(size_t suffix_bytes, size_t value_bytes) {
    const size_t tag_bytes = suffix_bytes * 4 < 0x80 ? 1 : 2;
    return OG_HEAD_BYTES + OG_START_BYTES + tag_bytes + og_tail_bytes(suffix_bytes) + value_bytes;
}

static size_t page_bytes_with_prefix(const og_data_page_builder *builder, size_t prefix_bytes) {
    size_t bytes = OG_DATA_HEADER_BYTES + prefix_bytes + OG_START_BYTES;
    for (const og_staged_row *row = builder->rows; row < builder->rows + builder->count; row++)
        bytes += row_cost_bytes(row->key_bytes - prefix_bytes, row->value_bytes);
    return bytes;
}

bool og_data_page_builder_add(og_data_page_builder *builder, const og_row *row, unsigned hint) {
    if (builder->count == 0) {
        og_key_copy_set(&builder->first, row->key);
        builder->prefix_bytes = SIZE_MAX;
        builder->staged_bytes = 0;
    }
    const size_t shared = og_key_shared_bytes(og_key_copy_get(&builder->first), row->key);
    const size_t rest = row->key.size - shared;
    const size_t page_bytes =
        (shared == builder->prefix_bytes ? builder->page_bytes
                                         : page_bytes_with_prefix(builder, shared)) +
        row_cost_bytes(rest, row->value.size);
    if (page_bytes > builder->capacity_bytes && builder->count > 0)
        return false;

    builder->prefix_bytes = shared;
    builder->page_bytes = page_bytes;
    builder->rows[builder->count++] = (og_staged_row){
        (uint16_t)builder->staged_bytes, (uint16_t)shared,   (uint16_t)row->key.size,
        (uint16_t)row->value.size,       (uint8_t)row->kind, (uint8_t)hint};
    uint8_t *to = builder->staged + builder->staged_bytes;
    for (size_t done = 0; done < rest; done += 8)
        og_store_be64(to + done, og_key_word(row->key, shared + done));
    /* A held row is staged again from where it lies, hence the move. */
    if (row->value.size > 0)
        memmove(to + rest, row->value.data, row->value.size);
    builder->staged_bytes += rest + row->value.size;
    return true;
}

/* Turns `key` from the first key, or any before this row's, into this row's. */
static og_row unstage(const og_data_page_builder *builder, uint32_t slot, og_key_copy *key) {
    const og_staged_row *row = &builder->rows[slot];
    const uint8_t *from = builder->staged + row->start;
    const size_t rest = (size_t)row->key_bytes - row->shared_bytes;
    for (size_t done = 0; done < rest; done += 8)
        memcpy(key->bytes + row->shared_bytes + done, from + done, 8);
    key->size = row->key_bytes;
    return (og_row){.key = og_key_copy_get(key),
                    .value = {from + rest, row->value_bytes},
                    .kind = (og_row_kind)row->kind};
}

og_slice og_data_page_builder_key(const og_data_page_builder *builder, uint32_t slot,
                                  og_key_copy *key) {
    memcpy(key->bytes, builder->first.bytes, builder->rows[slot].shared_bytes);
    return unstage(builder, slot, key).key;
}

size_t og_data_page_builder_finish(og_data_page_builder *builder, bool hold_last, uint8_t *page) {
    /* Holding a row back could allow a longer prefix, but not one that is sure to save room. */
    const size_t count = builder->count - hold_last, prefix_bytes = builder->prefix_bytes;
    og_store_u16(page, (uint16_t)count);
    og_store_u16(page + 2, (uint16_t)prefix_bytes);
    memcpy(page + OG_DATA_HEADER_BYTES, builder->first.bytes, prefix_bytes);
    uint8_t *heads = page + OG_DATA_HEADER_BYTES + prefix_bytes;
    uint8_t *starts = heads + count * OG_HEAD_BYTES;
    uint8_t *at = starts + (count + 1) * OG_START_BYTES;

    for (uint32_t slot = 0; slot < count; slot++) {
        const og_row row = unstage(builder, slot, &builder->first);
        const size_t suffix_bytes = row.key.size - prefix_bytes;
        const size_t tail_bytes = og_tail_bytes(suffix_bytes);
        og_store_u32(heads + (size_t)slot * OG_HEAD_BYTES, og_head_of(row.key, prefix_bytes));
        og_store_u16(starts + (size_t)slot * OG_START_BYTES,
                     (uint16_t)((at - page) | builder->rows[slot].hint << OG_START_BITS));
        at = og_varint_store(at, suffix_bytes * 4 + row.kind);
        for (size_t done = 0; done < tail_bytes; done += 8)
            memcpy(at + done, builder->first.bytes + prefix_bytes + OG_HEAD_BYTES + done, 8);
        memcpy(at + tail_bytes, row.value.data, row.value.size);
        at += tail_bytes + row.value.size;
    }
    og_store_u16(starts + count * OG_START_BYTES, (uint16_t)(at - page));
    memset(at, 0, (size_t)(page + OG_PAGE_PAYLOAD_BYTES - at));

    builder->count = 0;
    if (hold_last) {
        const og_row held = unstage(builder, (uint32_t)count, &builder->first);
        (void)og_data_page_builder_add(builder, &held, builder->rows[count].hint);
    }
    return (size_t)(at - page);
}
