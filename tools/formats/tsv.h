/* A row a line: the key, then a tab and the value. A line without a tab has an empty value.
 *
 * T1: reading what was written, in the same spelling and without --raw, gives the same rows.
 * T2: CRLF, a BOM, blank lines and a missing last newline change nothing.
 * T3: the reader holds one block of input and at most one value, however long a line is. */
#ifndef OG_TOOLS_FORMATS_TSV_H
#define OG_TOOLS_FORMATS_TSV_H

#include "formats/format.h"

cli_status tsv_read(input *in, spelling style, row_sink sink);
cli_status tsv_write(spelling style, og_slice key, og_slice value);

#endif
