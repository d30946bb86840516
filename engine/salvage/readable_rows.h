/* Walks the rows of one run file forward, over any pages that cannot be read. It uses the data
 * pages alone, so damage to the header, the index, the filter or the map costs nothing. */
#ifndef OG_ENGINE_SALVAGE_READABLE_ROWS_H
#define OG_ENGINE_SALVAGE_READABLE_ROWS_H

#include "engine/run/data_page.h"
#include "engine/salvage/losses.h"

/* Zeroed, it is closed. */
typedef struct og_readable_rows {
    og_row row;
    bool has_row;
    /* Set if the last step passed over pages. Their keys lie above `before`, unless they began the
     * file, and below the row, unless they ended it. */
    og_failure gap;
    bool gap_begins_file;
    og_key_copy before;

    og_run_file *file;
    og_losses *losses;
    og_region buffer;      /* | a decoded page | a window of the file | */
    og_section window;     /* the pages that it holds */
    uint32_t single_until; /* below this page a window has failed, so they are read one by one */
    uint32_t number;       /* of the file's page that is in use, or 0 */
    uint32_t ordinal;      /* of the next data page */
    const uint8_t *stored; /* that page, if more may be packed in it */
    og_data_page page;
    uint32_t slot;
    og_key_copy key;
} og_readable_rows;

/* Stands before the file's first row. A walk that is open may start again, on any file. */
og_status og_readable_rows_start(og_readable_rows *rows, og_run_file *file, size_t window_pages,
                                 og_losses *losses);
og_status og_readable_rows_step(og_readable_rows *rows);
void og_readable_rows_close(og_readable_rows *rows);

#endif
