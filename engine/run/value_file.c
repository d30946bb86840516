#include "engine/run/value_file.h"

#include "engine/format.h"
#include "pager/buffer.h"

/* A value that would take more than this share of the budget bypasses the cache. */
#define CACHED_SHARE 64

const og_page_type og_value_page_type = {OG_RANK_DATA, NULL};

/* What is left of an extent, in pages. */
typedef struct extent_walk {
    og_paged_file *file;
    uint32_t page, page_count;
    size_t skip_bytes, left_bytes;
} extent_walk;

static og_status start_walk(const og_row *row, extent_walk *walk) {
    const uint64_t offset = og_load_u64(row->value.data);
    const size_t size = og_row_value_bytes(row), skip = offset % OG_PAGE_PAYLOAD_BYTES;
    const uint64_t first = 1 + offset / OG_PAGE_PAYLOAD_BYTES;
    const uint64_t count = og_divide_up(skip + size, OG_PAGE_PAYLOAD_BYTES);
    if (size == 0 || size > OG_MAX_VALUE_BYTES || first + count > row->values->page_count)
        return og_fail_damage(&row->values->pager->folder, row->values->name,
                              "a row's value lies outside the file");
    *walk = (extent_walk){row->values, (uint32_t)first, (uint32_t)count, skip, size};
    return OG_OK;
}

/* The value's bytes in the walk's next page. */
static og_slice take_piece(extent_walk *walk, const uint8_t *page) {
    const og_slice piece = {page + walk->skip_bytes,
                            og_min(walk->left_bytes, OG_PAGE_PAYLOAD_BYTES - walk->skip_bytes)};
    walk->left_bytes -= piece.size;
    walk->skip_bytes = 0;
    walk->page++;
    walk->page_count--;
    return piece;
}

static void append_piece(og_buffer *value, og_slice piece) {
    memmove((uint8_t *)value->data + value->size, piece.data, piece.size);
    value->size += piece.size;
}

static og_status read_cached(extent_walk *walk, og_buffer *value) {
    OG_TRY(og_buffer_reserve(value, walk->left_bytes));
    while (walk->page_count > 0) {
        og_page_request requests[OG_FETCH_PAGES];
        const uint32_t count = walk->page_count;
        for (uint32_t i = 0; i < count; i++)
            requests[i] = (og_page_request){walk->file, &og_value_page_type, walk->page + i, NULL};
        OG_TRY(og_pages_fetch(requests, count));
        for (uint32_t i = 0; i < count; i++) {
            if (requests[i].page && requests[i].number == walk->page)
                append_piece(value, take_piece(walk, requests[i].page));
            og_page_cache_unpin(&walk->file->pager->cache, requests[i].page);
        }
    }
    return OG_OK;
}

/* Reads the pages into the caller's own buffer, then closes up the gaps of their checksums. */
static og_status read_in_place(extent_walk *walk, og_buffer *value) {
    OG_TRY(og_buffer_reserve(value, (walk->page_count + (size_t)1) * OG_PAGE_BYTES));
    const uintptr_t address = (uintptr_t)value->data;
    uint8_t *page = (uint8_t *)value->data + (og_round_up(address, OG_PAGE_BYTES) - address);
    OG_TRY(og_paged_file_read(walk->file, &og_value_page_type, walk->page, walk->page_count, page));
    for (; walk->page_count > 0; page += OG_PAGE_BYTES)
        append_piece(value, take_piece(walk, page));
    return OG_OK;
}

og_status og_value_read(const og_row *row, og_buffer *value) {
    extent_walk walk;
    OG_TRY(start_walk(row, &walk));
    value->size = 0;
    const bool cached = walk.page_count <= OG_FETCH_PAGES &&
                        walk.left_bytes <= walk.file->pager->budget.limit_bytes / CACHED_SHARE;
    const og_status status = cached ? read_cached(&walk, value) : read_in_place(&walk, value);
    if (status != OG_OK)
        value->size = 0;
    return status;
}

static og_status write_bytes(og_value_writer *writer, og_slice bytes) {
    for (size_t done = 0; done < bytes.size;) {
        const size_t used = writer->size % OG_PAGE_PAYLOAD_BYTES;
        if (used == 0)
            OG_TRY(og_page_writer_add(&writer->pages, &writer->page));
        const size_t size = og_min(bytes.size - done, OG_PAGE_PAYLOAD_BYTES - used);
        memcpy(writer->page + used, (const uint8_t *)bytes.data + done, size);
        writer->size += size;
        done += size;
    }
    return OG_OK;
}

static og_status copy_extent(og_value_writer *writer, const og_row *row) {
    extent_walk walk;
    OG_TRY(start_walk(row, &walk));
    const og_region *output = &writer->pages.buffer;
    OG_TRY(og_region_grow(&writer->copy_buffer, output->budget, output->size));
    uint8_t *pages = writer->copy_buffer.data;
    while (walk.page_count > 0) {
        const uint32_t count = (uint32_t)og_min(walk.page_count, output->size / OG_PAGE_BYTES);
        OG_TRY(og_paged_file_read(walk.file, &og_value_page_type, walk.page, count, pages));
        for (uint32_t i = 0; i < count; i++)
            OG_TRY(write_bytes(writer, take_piece(&walk, pages + i * OG_PAGE_BYTES)));
    }
    return OG_OK;
}

og_status og_value_writer_add(og_value_writer *writer, const og_row *row,
                              uint8_t extent[OG_EXTENT_BYTES]) {
    og_store_u64(extent, writer->size);
    og_store_u32(extent + 8, (uint32_t)og_row_value_bytes(row));
    return row->kind == OG_ROW_LARGE ? copy_extent(writer, row) : write_bytes(writer, row->value);
}

og_status og_value_writer_finish(og_value_writer *writer) {
    const size_t used = writer->size % OG_PAGE_PAYLOAD_BYTES;
    if (used > 0)
        memset(writer->page + used, 0, OG_PAGE_PAYLOAD_BYTES - used);
    uint8_t header[OG_PAGE_PAYLOAD_BYTES] = {0};
    og_signature_write(header, OG_KIND_VALUES);
    og_store_u64(header + OG_SIGNATURE_BYTES, writer->pages.id);
    return og_page_writer_finish(&writer->pages, header);
}

void og_value_writer_close(og_value_writer *writer) {
    og_page_writer_close(&writer->pages);
    og_region_free(&writer->copy_buffer);
}
