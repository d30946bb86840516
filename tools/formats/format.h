/* Outside formats of rows. Each is a reader and a writer in this folder, and a line in the table of
 * format.c. Neither knows of the store. */
#ifndef OG_TOOLS_FORMATS_FORMAT_H
#define OG_TOOLS_FORMATS_FORMAT_H

#include "input.h"
#include "spelling.h"

/* Where a reader sends its rows. The bytes are valid only during the call. */
typedef struct row_sink {
    void *context;
    cli_status (*put)(void *context, og_slice key, og_slice value);
} row_sink;

/* Reads all the input, or stops at the first fault with a message that says where it is. */
typedef cli_status (*row_reader)(input *in, spelling style, row_sink sink);

/* Writes one row to standard output. */
typedef cli_status (*row_writer)(spelling style, og_slice key, og_slice value);

typedef struct row_format {
    const char *name;
    row_reader read;
    row_writer write;
} row_format;

/* Finds the format that --format names; NULL gives tsv. */
cli_status format_find(const char *name, row_format *format);

#endif
