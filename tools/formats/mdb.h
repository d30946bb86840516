/* The text of LMDB's mdb_dump and mdb_load: a section for each database.
 *
 *     VERSION=3
 *     format=bytevalue      or print
 *     database=NAME         absent for the main database; further NAME=VALUE lines
 *     HEADER=END
 *      6b6579               a key and a value, each on a line that starts with one space
 *      76616c7565
 *     DATA=END
 */
#ifndef OG_TOOLS_FORMATS_MDB_H
#define OG_TOOLS_FORMATS_MDB_H

#include "formats/format.h"

bool mdb_claims_line(og_slice line);

cli_status mdb_read(input *in, spelling style, row_sink sink);

/* mdb_load takes the map size from the first section only. It also keeps a database's name for the
 * next section that has none, so the main database must come first. */
cli_status mdb_write_header(const char *name, uint64_t map_bytes);
cli_status mdb_write(spelling style, og_slice key, og_slice value);
cli_status mdb_write_footer(void);

#endif
