/* Visits or prints the rows in a range of keys. */
#ifndef OG_TOOLS_RANGE_H
#define OG_TOOLS_RANGE_H

#include "formats/format.h"
#include "store.h"

typedef struct range {
    og_slice from, to; /* [from, to) in either direction; either may be OG_END */
    bool reverse;
    uint64_t limit;
} range;

#define RANGE_ALL ((range){.to = OG_END, .limit = UINT64_MAX})

typedef cli_status (*row_visitor)(void *context, og_slice key, og_slice value);

/* `activity` labels the progress bar. */
cli_status range_visit(const store *opened, range wanted, const char *activity, row_visitor visit,
                       void *context);

cli_status range_print(const store *opened, range wanted, row_writer write_row, uint64_t *rows);

#endif
