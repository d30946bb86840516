#include "engine/run/value_file.h"

#include "engine/format.h"
#include "pager/checksum.h"

#include <inttypes.h>

uint64_t og_value_checksum(uint64_t checksum, og_slice bytes) {
    for (size_t done = 0; done < bytes.size; done += OG_VALUE_PIECE_BYTES)
        checksum = og_checksum((const uint8_t *)bytes.data + done,
                               og_min(bytes.size - done, OG_VALUE_PIECE_BYTES), checksum);
    return checksum;
}

static og_status fail_value(const og_paged_file *file, og_extent extent, const char *what) {
    return og_fail_damage(&file->pager->folder, file->name, "the value at byte %" PRIu32 " %s",
                          extent.offset, what);
}

og_status og_value_locate(const og_row *row, og_run_file **file) {
    const og_extent extent = og_extent_of(row);
    const og_value_use *use = og_value_set_find_id(row->values, extent.file_id);
    if (!use)
        return og_fail(OG_CORRUPT, "the file of a large value is missing; run `ogive salvage`");
    *file = use->file;
    if (extent.size == 0 || extent.size > OG_MAX_VALUE_BYTES ||
        extent.offset + (uint64_t)extent.size > OG_HEADER_BYTES + use->file->info.value_bytes)
        return fail_value(&use->file->pages, extent, "lies outside the file");
    return OG_OK;
}

/* The pages that hold some bytes of a file. */
static og_page_span span_of(og_run_file *file, uint64_t offset, size_t size, uint8_t *memory) {
    const uint64_t count = og_divide_up(offset % OG_PAGE_BYTES + size, OG_PAGE_BYTES);
    return (og_page_span){.file = &file->pages,
                          .pages = {(uint32_t)(offset / OG_PAGE_BYTES), (uint32_t)count},
                          .memory = memory};
}

static og_status plan_read(og_value_request *request, og_page_span *span) {
    const og_extent extent = og_extent_of(&request->row);
    og_buffer *storage = request->storage;
    og_run_file *file = NULL;
    OG_TRY(og_value_locate(&request->row, &file));
    *span = span_of(file, extent.offset, extent.size, NULL);
    storage->size = 0;
    OG_TRY(og_buffer_reserve(storage, (span->pages.count + (size_t)1) * OG_PAGE_BYTES));
    const uintptr_t address = (uintptr_t)storage->data;
    span->memory = (uint8_t *)storage->data + (og_round_up(address, OG_PAGE_BYTES) - address);
    return OG_OK;
}

static og_status finish_read(og_value_request *request, og_page_span *span) {
    const og_extent extent = og_extent_of(&request->row);
    const og_slice value = {span->memory + extent.offset % OG_PAGE_BYTES, extent.size};
    OG_TRY(og_page_span_read(span));
    if (og_value_checksum(0, value) != extent.checksum)
        return fail_value(span->file, extent, "fails its checksum");
    request->value = value;
    return OG_OK;
}

void og_values_read(og_value_request *requests, size_t count) {
    og_page_span spans[OG_FETCH_PAGES];
    size_t span_count = 0;
    for (og_value_request *request = requests; request < requests + count; request++) {
        request->value = og_slice_of(NULL, 0);
        request->status = plan_read(request, &spans[span_count]);
        span_count += request->status == OG_OK;
    }
    og_page_spans_try(spans, span_count);
    og_page_span *span = spans;
    for (og_value_request *request = requests; request < requests + count; request++)
        if (request->status == OG_OK)
            request->status = finish_read(request, span++);
}

og_status og_value_read(const og_row *row, og_buffer *storage, og_slice *value) {
    og_value_request request = {.row = *row, .storage = storage};
    og_values_read(&request, 1);
    *value = request.value;
    return request.status;
}

og_status og_value_stream_row(og_value_stream *stream, const og_row *row) {
    const og_extent extent = og_extent_of(row);
    const size_t step = og_max(stream->size / OG_VALUE_PIECE_BYTES, 1) * OG_VALUE_PIECE_BYTES;
    og_run_file *file = NULL;
    OG_TRY(og_value_locate(row, &file));
    OG_TRY(og_region_grow(&stream->buffer, stream->budget, step + OG_PAGE_BYTES));
    uint64_t checksum = 0;
    for (size_t done = 0; done < extent.size; done += step) {
        const size_t size = og_min(extent.size - done, step);
        og_page_span span = span_of(file, extent.offset + done, size, stream->buffer.data);
        OG_TRY(og_page_span_read(&span));
        const og_slice bytes = {span.memory + extent.offset % OG_PAGE_BYTES, size};
        checksum = og_value_checksum(checksum, bytes);
        if (stream->take)
            OG_TRY(stream->take(stream->context, bytes));
    }
    return checksum == extent.checksum ? OG_OK
                                       : fail_value(&file->pages, extent, "fails its checksum");
}

og_status og_value_file_describe(og_folder *folder, og_run_file_info *info) {
    og_file file;
    uint8_t header[OG_HEADER_BYTES], id[OG_VALUE_ID_BYTES];
    uint64_t size = 0;
    OG_TRY(og_file_open(&file, folder, og_file_name_of(OG_KIND_VALUES, info->number).text,
                        OG_FILE_READ));
    og_status status = og_file_size(&file, &size);
    if (status == OG_OK)
        status = og_file_read(&file, header, sizeof header, 0);
    if (status == OG_OK)
        status = og_file_read(&file, id, sizeof id, size - sizeof id);
    og_file_close(&file);
    OG_TRY(status);
    info->id = og_load_u64(id);
    info->value_bytes = size - sizeof header - sizeof id;
    const bool is_ours = og_header_is(header, OG_KIND_VALUES, info->id) ||
                         og_header_is(header, OG_KIND_LOG, og_header_id(header));
    return is_ours && size % OG_PAGE_BYTES == 0 && og_run_file_info_lay_out(info)
               ? OG_OK
               : og_fail_damage(folder, file.name, "the file is malformed");
}

og_status og_value_file_check(og_run_file *file) {
    static const uint8_t zeros[OG_PAGE_BYTES];
    _Alignas(OG_PAGE_BYTES) uint8_t last_page[OG_PAGE_BYTES];
    og_folder *folder = &file->pages.pager->folder;
    og_run_file_info found = {.number = file->info.number};
    const uint64_t end = OG_HEADER_BYTES + file->info.value_bytes;
    const size_t id_at = OG_PAGE_BYTES - OG_VALUE_ID_BYTES;
    const size_t padding = og_min(og_run_file_bytes(file) - OG_VALUE_ID_BYTES - end, id_at);
    OG_TRY(og_paged_file_check_size(&file->pages));
    OG_TRY(og_value_file_describe(folder, &found));
    og_page_span span = span_of(file, og_run_file_bytes(file) - 1, 1, last_page);
    OG_TRY(og_page_span_read(&span));
    return found.id == file->info.id && memcmp(last_page + id_at - padding, zeros, padding) == 0
               ? OG_OK
               : og_fail_damage(folder, file->pages.name, "the file disagrees with the manifest");
}
