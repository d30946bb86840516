#include "engine/run/value_writer.h"

#include "engine/format.h"

static og_status append(void *context, og_slice bytes) {
    og_value_writer *writer = context;
    const og_region *buffer = &writer->buffer;
    for (size_t done = 0; done < bytes.size;) {
        const size_t used = writer->end % buffer->size;
        const size_t size = og_min(bytes.size - done, buffer->size - used);
        memcpy((uint8_t *)buffer->data + used, (const uint8_t *)bytes.data + done, size);
        writer->end += size;
        done += size;
        if (used + size == buffer->size)
            OG_TRY(og_file_write_through(&writer->file, buffer->data, buffer->size,
                                         writer->end - buffer->size));
    }
    return OG_OK;
}

static og_status start(og_value_writer *writer) {
    og_pager *pager = writer->workshop->pager;
    const size_t buffer_bytes = og_round_up(og_job_output_bytes(writer->workshop), OG_PAGE_BYTES);
    writer->stream = (og_value_stream){&pager->budget, buffer_bytes, {0}, append, writer};
    OG_TRY(og_random_id(&writer->info.id));
    OG_TRY(og_region_new(&writer->buffer, &pager->budget, buffer_bytes));
    og_header_write(writer->buffer.data, OG_KIND_VALUES, writer->info.id);
    writer->end = OG_HEADER_BYTES;
    writer->info.number = atomic_fetch_add(&writer->workshop->next_file_number, 1);
    return og_file_open(&writer->file, &pager->folder,
                        og_file_name_of(OG_KIND_VALUES, writer->info.number).text,
                        OG_FILE_CREATE_PAGES);
}

og_status og_value_writer_add(og_value_writer *writer, const og_row *row, og_extent *extent) {
    if (writer->end == 0)
        OG_TRY(start(writer));
    const bool is_in_a_file = row->kind == OG_ROW_LARGE;
    *extent =
        (og_extent){writer->info.id, (uint32_t)writer->end, (uint32_t)og_row_value_bytes(row),
                    is_in_a_file ? og_extent_of(row).checksum : og_value_checksum(0, row->value)};
    return is_in_a_file ? og_value_stream_row(&writer->stream, row) : append(writer, row->value);
}

og_status og_value_writer_finish(og_value_writer *writer, og_value_set *set) {
    if (writer->end == 0)
        return OG_OK;
    writer->info.value_bytes = writer->end - OG_HEADER_BYTES;
    (void)og_run_file_info_lay_out(&writer->info);
    uint8_t tail[OG_PAGE_BYTES + OG_VALUE_ID_BYTES] = {0};
    const size_t tail_bytes = writer->info.page_count * OG_PAGE_BYTES - writer->end;
    og_store_u64(tail + tail_bytes - OG_VALUE_ID_BYTES, writer->info.id);
    OG_TRY(append(writer, og_slice_of(tail, tail_bytes)));
    const size_t used = writer->end % writer->buffer.size;
    OG_TRY(og_file_write(&writer->file, writer->buffer.data, used, writer->end - used));
    OG_TRY(og_file_sync(&writer->file));
    og_run_file *file = NULL;
    OG_TRY(og_run_file_new(writer->workshop->pager, &writer->info, &file));
    writer->info.number = 0; /* R1 now sees to it */
    const og_status status = og_value_set_add(set, file, file->info.value_bytes);
    og_run_file_unref(file);
    return status;
}

void og_value_writer_close(og_value_writer *writer) {
    og_file_close(&writer->file);
    if (writer->info.number != 0)
        og_run_file_remove(&writer->workshop->pager->folder, writer->info.number);
    og_region_free(&writer->buffer);
    og_region_free(&writer->stream.buffer);
}
