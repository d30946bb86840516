/* Values too large for a data page lie end to end in the payloads of a value file, after its header
 * page. Their rows hold an extent, so a scan of keys alone never reads them. */
#ifndef OG_ENGINE_RUN_VALUE_FILE_H
#define OG_ENGINE_RUN_VALUE_FILE_H

#include "engine/rows/row.h"
#include "pager/page_writer.h"

extern const og_page_type og_value_page_type;

/* Reads the value of an OG_ROW_LARGE row, in one request. Not inside an epoch. */
og_status og_value_read(const og_row *row, og_buffer *value);

/* The value of any live row: its own bytes, or else read into `storage`. */
static inline og_status og_row_value(const og_row *row, og_buffer *storage, og_slice *value) {
    *value = row->value;
    if (OG_LIKELY(row->kind != OG_ROW_LARGE))
        return OG_OK;
    const og_status status = og_value_read(row, storage);
    *value = og_slice_of(storage->data, storage->size);
    return status;
}

/* A zeroed writer is closed. Open `pages` to begin. */
typedef struct og_value_writer {
    og_page_writer pages;
    uint8_t *page; /* the one being filled */
    uint64_t size;
    og_region copy_buffer;
} og_value_writer;

/* Appends a row's value, streaming it if it lies in another value file, and gives its extent. */
og_status og_value_writer_add(og_value_writer *writer, const og_row *row,
                              uint8_t extent[OG_EXTENT_BYTES]);
og_status og_value_writer_finish(og_value_writer *writer);
void og_value_writer_close(og_value_writer *writer);

#endif
