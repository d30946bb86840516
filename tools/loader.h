/* Sends the rows of a file to the spaces where they belong, in one bulk load. */
#ifndef OG_TOOLS_LOADER_H
#define OG_TOOLS_LOADER_H

#include "formats/format.h"
#include "store.h"

typedef struct load_totals {
    uint64_t rows, value_bytes; /* as read, with repeated keys */
    uint64_t named_spaces;      /* that the file's databases went to */
} load_totals;

/* Commits all the rows or none. The store is open with STORE_ADD. */
cli_status loader_run(store *opened, const row_format *format, input *in, load_totals *totals);

#endif
