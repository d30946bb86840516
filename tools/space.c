#include "space.h"

#include "progress.h"
#include "spelling.h"

/* Counts up to `limit` rows, without reading their values. */
static cli_status count_keys(og_space *space, uint64_t limit, uint64_t *rows) {
    og_cursor *cursor;
    og_status status = og_cursor_open(space, NULL, &cursor);
    *rows = 0;
    while (status == OG_OK && *rows < limit && (status = og_cursor_next(cursor)) == OG_OK)
        progress_update(NULL, ++*rows, limit);
    og_cursor_close(cursor);
    return status == OG_NOT_FOUND ? CLI_OK : from_library(status);
}

cli_status space_is_empty(og_space *space, bool *empty) {
    uint64_t rows;
    const cli_status status = count_keys(space, 1, &rows);
    *empty = rows == 0;
    return status;
}

cli_status space_count_rows(og_space *space, uint64_t *rows) {
    og_stats stats;
    CLI_TRY(from_library(og_space_stat(space, &stats, sizeof stats)));
    *rows = stats.rows;
    if (stats.rows_exact)
        return CLI_OK;
    progress_start("Counting", PROGRESS_ROWS);
    return count_keys(space, stats.rows, rows);
}

static cli_status check_edge_key(og_cursor *cursor, og_status (*move)(og_cursor *),
                                 og_key_format keys) {
    const og_status status = move(cursor);
    if (status == OG_NOT_FOUND)
        return CLI_OK;
    CLI_TRY(from_library(status));
    og_slice key;
    CLI_TRY(from_library(og_cursor_row(cursor, &key, NULL)));
    return spelling_check_key(keys, key);
}

cli_status space_check_edge_keys(og_space *space, og_key_format keys) {
    og_cursor *cursor;
    CLI_TRY(from_library(og_cursor_open(space, NULL, &cursor)));
    cli_status status = check_edge_key(cursor, og_cursor_first, keys);
    if (status == CLI_OK)
        status = check_edge_key(cursor, og_cursor_last, keys);
    og_cursor_close(cursor);
    return status;
}
