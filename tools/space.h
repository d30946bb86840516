/* Questions about a space that take a cursor to answer. */
#ifndef OG_TOOLS_SPACE_H
#define OG_TOOLS_SPACE_H

#include "failure.h"

#include <ogive/ogive.h>

cli_status space_is_empty(og_space *space, bool *empty);

/* Exact. Reads every key, with progress, unless the statistics know. */
cli_status space_count_rows(og_space *space, uint64_t *rows);

/* Refuses a spelling that has no text for the first or the last key: a guard against mistakes that
 * costs two reads, where proof would cost a scan. */
cli_status space_check_edge_keys(og_space *space, og_key_format keys);

#endif
