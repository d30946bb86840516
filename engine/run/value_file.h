/* Values too large for a data page lie in value files, where merges leave them. Their rows hold an
 * extent, so a scan of keys alone never reads them.
 *
 *     | header | values, and perhaps other bytes | zeros | id: u64 |      whole pages
 *
 * A log that is mostly large values is kept as a value file. Its salt will not do as the id, since
 * the copies of a store go on to write different logs with the same salt. */
#ifndef OG_ENGINE_RUN_VALUE_FILE_H
#define OG_ENGINE_RUN_VALUE_FILE_H

#include "engine/run/value_set.h"

/* A value is checksummed in pieces, so that it can be verified in little memory. */
#define OG_VALUE_PIECE_BYTES (32 * OG_KIB)

/* Carries a checksum, 0 at first, over a value's next bytes: whole pieces, or all that is left. */
uint64_t og_value_checksum(uint64_t checksum, og_slice bytes);

/* The file that holds the value of an OG_ROW_LARGE row. */
og_status og_value_locate(const og_row *row, og_run_file **file);

/* Reads that value in one request, to some place in `storage`. Not inside an epoch. */
og_status og_value_read(const og_row *row, og_buffer *storage, og_slice *value);

/* The same for up to OG_FETCH_PAGES rows of one store, with the reads in flight together. */
typedef struct og_value_request {
    og_row row;
    og_buffer *storage;
    og_slice value;
    og_status status;
} og_value_request;

void og_values_read(og_value_request *requests, size_t count);

/* The value of any live row. */
static inline og_status og_row_value(const og_row *row, og_buffer *storage, og_slice *value) {
    *value = row->value;
    return OG_LIKELY(row->kind != OG_ROW_LARGE) ? OG_OK : og_value_read(row, storage, value);
}

/* Passes values through bounded memory. Set `budget` and `size`, and free `buffer` at the end. */
typedef struct og_value_stream {
    og_budget *budget;
    size_t size; /* of a read */
    og_region buffer;
    og_status (*take)(void *context, og_slice bytes); /* may be NULL */
    void *context;
} og_value_stream;

/* Only its success vouches for the bytes that were taken. */
og_status og_value_stream_row(og_value_stream *stream, const og_row *row);

/* Reads the id and the size of a file that no manifest describes. */
og_status og_value_file_describe(og_folder *folder, og_run_file_info *info);

/* Verifies its length, header and padding. The values are verified by way of their rows. */
og_status og_value_file_check(og_run_file *file);

#endif
