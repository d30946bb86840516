#include "range.h"

#include "output.h"
#include "progress.h"
#include "slice.h"

static og_status move_to_start(og_cursor *cursor, range wanted) {
    if (!wanted.reverse)
        return og_cursor_seek(cursor, wanted.from);
    const og_status status = og_cursor_seek(cursor, wanted.to);
    return status == OG_OK || status == OG_NOT_FOUND ? og_cursor_prev(cursor) : status;
}

static bool is_past_end(range wanted, og_slice key) {
    return wanted.reverse ? slice_less(key, wanted.from) : !slice_less(key, wanted.to);
}

/* The bar would garble rows on the terminal, or the screen of a pager that reads them. */
static cli_status start_progress(const store *opened, range wanted, const char *activity,
                                 uint64_t *expected_rows) {
    *expected_rows = 0;
    if (!output_is_file())
        return CLI_OK;
    progress_start(activity, PROGRESS_ROWS);
    og_stats stats;
    CLI_TRY(from_library(og_space_stat(opened->space, &stats, sizeof stats)));
    if (wanted.from.size == 0 && wanted.to.size == OG_END.size)
        *expected_rows = stats.rows < wanted.limit ? stats.rows : wanted.limit;
    return CLI_OK;
}

static cli_status visit_rows(og_cursor *cursor, range wanted, uint64_t expected_rows,
                             row_visitor visit, void *context) {
    const bool bounded = wanted.reverse ? wanted.from.size > 0 : wanted.to.size != OG_END.size;
    og_status (*const step)(og_cursor *) = wanted.reverse ? og_cursor_prev : og_cursor_next;
    for (uint64_t rows = 0; rows < wanted.limit; rows++) {
        const og_status moved = rows == 0 ? move_to_start(cursor, wanted) : step(cursor);
        if (moved == OG_NOT_FOUND)
            break;
        CLI_TRY(from_library(moved));
        og_slice key, value;
        /* The key alone comes first, since the row past the end may have a huge value. */
        if (bounded) {
            CLI_TRY(from_library(og_cursor_row(cursor, &key, NULL)));
            if (is_past_end(wanted, key))
                break;
        }
        CLI_TRY(from_library(og_cursor_row(cursor, &key, &value)));
        CLI_TRY(visit(context, key, value));
        progress_update(NULL, rows, expected_rows);
    }
    return CLI_OK;
}

cli_status range_visit(const store *opened, range wanted, const char *activity, row_visitor visit,
                       void *context) {
    uint64_t expected_rows;
    CLI_TRY(start_progress(opened, wanted, activity, &expected_rows));
    og_cursor *cursor;
    CLI_TRY(from_library(og_cursor_open(opened->space, NULL, &cursor)));
    const cli_status status = visit_rows(cursor, wanted, expected_rows, visit, context);
    og_cursor_close(cursor);
    return status;
}

typedef struct printer {
    row_writer write_row;
    spelling style;
    uint64_t rows;
} printer;

static cli_status print_row(void *context, og_slice key, og_slice value) {
    printer *out = context;
    out->rows++;
    return out->write_row(out->style, key, value);
}

cli_status range_print(const store *opened, range wanted, row_writer write_row, uint64_t *rows) {
    printer out = {write_row, opened->style, 0};
    const cli_status status = range_visit(opened, wanted, "Writing", print_row, &out);
    *rows = out.rows;
    return status;
}
