#include "pager/packed_pages.h"

#include <lz4.h>

#define STORED_HEADER_BYTES 4
#define SIZE_BYTES 2
#define PLAIN_FLAG 0x8000U
#define MAP_HEADER_BYTES 8

/* A stored page decodes to at most 64 KiB. */
#define MAX_BLOCKS 16

/* A smaller page would waste most of a frame and hardly compress. */
#define MIN_PAGE_BYTES 768

const og_page_type og_stored_page_type = {OG_RANK_DATA, NULL};
const og_page_type og_map_page_type = {OG_RANK_INDEX, NULL};

og_status og_packed_page_locate(og_paged_file *file, uint32_t number, uint32_t *stored_number) {
    const og_packing *packing = &file->packing;
    const uint32_t ordinal = number - file->page_count, bit = ordinal % OG_MAPPED_PAGES;
    const uint32_t map_number = packing->map.first + (uint32_t)(ordinal / OG_MAPPED_PAGES);
    const uint8_t *map = NULL;
    OG_TRY(og_paged_file_pin(file, &og_map_page_type, map_number, &map));
    uint32_t begun = og_load_u32(map);
    for (size_t word = 0; word <= bit / 64; word++) {
        const uint64_t bits = og_load_u64(map + MAP_HEADER_BYTES + word * 8);
        begun += (uint32_t)__builtin_popcountll(word < bit / 64 ? bits : bits << (63 - bit % 64));
    }
    og_page_cache_unpin(&file->pager->cache, map);
    if (begun - 1 >= packing->stored.count)
        return og_fail_page(file, map_number, "points out of range");
    *stored_number = packing->stored.first + begun - 1;
    return OG_OK;
}

/* The size of the page, or 0 if the stored page does not hold it. */
static size_t decode(const uint8_t *stored, uint32_t ordinal, uint8_t *page) {
    const uint32_t wanted = ordinal - og_load_u32(stored);
    size_t offset = STORED_HEADER_BYTES;
    for (uint32_t block = 0; wanted < MAX_BLOCKS && offset + SIZE_BYTES < OG_PAGE_PAYLOAD_BYTES;
         block++) {
        const unsigned field = og_load_u16(stored + offset), size = field & ~PLAIN_FLAG;
        const uint8_t *bytes = stored + offset + SIZE_BYTES;
        offset += SIZE_BYTES + size;
        if (offset > OG_PAGE_PAYLOAD_BYTES)
            break;
        if (block < wanted)
            continue;
        if (field & PLAIN_FLAG) {
            memcpy(page, bytes, size);
            return size;
        }
        const int decoded = LZ4_decompress_safe((const char *)bytes, (char *)page, (int)size,
                                                OG_PAGE_PAYLOAD_BYTES);
        return decoded > 0 ? (size_t)decoded : 0;
    }
    return 0;
}

og_status og_packed_page_decode(const og_paged_file *file, const og_page_type *type,
                                uint32_t number, const uint8_t *stored, uint8_t *page) {
    const size_t size = decode(stored, number - file->page_count, page);
    memset(page + size, 0, OG_PAGE_BYTES - size);
    if (size == 0 || (type->is_valid && !type->is_valid(page)))
        return og_fail_page(file, number, "(a compressed one) is malformed");
    return OG_OK;
}

static size_t room_bytes(const og_page_packer *packer) {
    const size_t used = packer->used_bytes + SIZE_BYTES;
    return packer->stored && packer->block_count < MAX_BLOCKS && used < OG_PAGE_PAYLOAD_BYTES
               ? OG_PAGE_PAYLOAD_BYTES - used
               : 0;
}

static og_status begin_stored_page(og_page_packer *packer, og_page_writer *writer) {
    OG_TRY(og_page_writer_add(writer, &packer->stored));
    memset(packer->stored, 0, OG_PAGE_PAYLOAD_BYTES);
    og_store_u32(packer->stored, packer->page_count);
    packer->used_bytes = STORED_HEADER_BYTES;
    packer->block_count = 0;
    packer->stored_count++;
    const size_t bit = packer->page_count % OG_MAPPED_PAGES;
    og_page_list_at(&packer->map, packer->map.count - 1)[MAP_HEADER_BYTES + bit / 8] |=
        (uint8_t)(1U << bit % 8);
    return OG_OK;
}

og_status og_page_packer_add(og_page_packer *packer, og_page_writer *writer, const uint8_t *page,
                             size_t used_bytes) {
    if (packer->page_count % OG_MAPPED_PAGES == 0) {
        uint8_t *map = NULL;
        OG_TRY(og_page_list_add(&packer->map, writer->buffer.budget, &map));
        og_store_u32(map, packer->stored_count);
    }
    char packed[OG_PAGE_BYTES];
    const int packed_bytes =
        LZ4_compress_default((const char *)page, packed, (int)used_bytes, (int)used_bytes - 1);
    const size_t size = packed_bytes > 0 ? (size_t)packed_bytes : used_bytes;
    if (size > room_bytes(packer))
        OG_TRY(begin_stored_page(packer, writer));

    uint8_t *at = packer->stored + packer->used_bytes;
    og_store_u16(at, (uint16_t)(packed_bytes > 0 ? size : size | PLAIN_FLAG));
    memcpy(at + SIZE_BYTES, packed_bytes > 0 ? (const void *)packed : page, size);
    packer->used_bytes += SIZE_BYTES + size;
    packer->block_count++;
    packer->page_count++;
    packer->plain_bytes = packer->plain_bytes / 2 + used_bytes;
    packer->packed_bytes = packer->packed_bytes / 2 + size;
    return OG_OK;
}

size_t og_page_packer_capacity_bytes(const og_page_packer *packer) {
    /* With a margin, since a page that does not fit after all leaves the room unused. */
    const size_t fitting =
        room_bytes(packer) * packer->plain_bytes / og_max(packer->packed_bytes, 1) * 7 / 8;
    return fitting < MIN_PAGE_BYTES ? OG_PACKED_PAYLOAD_BYTES
                                    : og_min(fitting, OG_PACKED_PAYLOAD_BYTES);
}
