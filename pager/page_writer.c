#include "pager/page_writer.h"

og_status og_page_writer_open(og_page_writer *writer, og_pager *pager, const char *name,
                              uint64_t id, size_t buffer_bytes) {
    *writer = (og_page_writer){.id = id, .page_count = 1};
    OG_TRY(
        og_region_new(&writer->buffer, &pager->budget, og_round_up(buffer_bytes, OG_PAGE_BYTES)));
    const og_status status =
        og_file_open(&writer->file, &pager->folder, name, OG_FILE_CREATE_PAGES);
    if (status != OG_OK)
        og_region_free(&writer->buffer);
    return status;
}

static og_status write_pages(og_page_writer *writer, uint32_t first, uint32_t count) {
    uint8_t *pages = writer->buffer.data;
    for (uint32_t i = 0; i < count; i++)
        og_page_seal(pages + i * OG_PAGE_BYTES, writer->id, first + i);
    return og_file_write_through(&writer->file, pages, count * OG_PAGE_BYTES,
                                 first * OG_PAGE_BYTES);
}

og_status og_page_writer_add(og_page_writer *writer, uint8_t **page) {
    const uint32_t buffered = writer->page_count - writer->written_count;
    if (buffered * OG_PAGE_BYTES == writer->buffer.size) {
        OG_TRY(write_pages(writer, writer->written_count, buffered));
        writer->written_count = writer->page_count;
    }
    *page = (uint8_t *)writer->buffer.data +
            (writer->page_count++ - writer->written_count) * OG_PAGE_BYTES;
    return OG_OK;
}

og_status og_page_writer_finish(og_page_writer *writer, const uint8_t *header) {
    const uint32_t first = writer->written_count;
    if (first > 0)
        OG_TRY(write_pages(writer, first, writer->page_count - first));
    memcpy(writer->buffer.data, header, OG_PAGE_PAYLOAD_BYTES);
    OG_TRY(write_pages(writer, 0, first > 0 ? 1 : writer->page_count));
    return og_file_sync(&writer->file);
}

void og_page_writer_close(og_page_writer *writer) {
    og_file_close(&writer->file);
    og_region_free(&writer->buffer);
}
