/* The hex text of RocksDB's ldb: a row a line, as "0x6B31 ==> 0x00FF". `dump` ends with a count.
 * `scan` has none, and in older versions parts key and value with " : ". */
#ifndef OG_TOOLS_FORMATS_LDB_H
#define OG_TOOLS_FORMATS_LDB_H

#include "formats/format.h"

#define LDB_ARROW " ==> "
#define LDB_COUNT_LABEL "Keys in range: "

/* Also claims a dump made without --hex, which the reader refuses by name. */
bool ldb_claims_line(og_slice line);

cli_status ldb_read(input *in, spelling style, row_sink sink);

/* The same, where the user has said that no count of keys is to be expected. */
cli_status ldb_read_scan(input *in, spelling style, row_sink sink);
cli_status ldb_write(spelling style, og_slice key, og_slice value);
cli_status ldb_write_end(uint64_t rows);

#endif
