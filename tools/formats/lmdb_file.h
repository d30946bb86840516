/* An LMDB environment, as a folder or a single file, read through LMDB itself in one snapshot.
 * Nothing is created beside it. */
#ifndef OG_TOOLS_FORMATS_LMDB_FILE_H
#define OG_TOOLS_FORMATS_LMDB_FILE_H

#include "formats/format.h"

/* True if a file that starts so is an LMDB data file. */
bool lmdb_file_claims(og_slice start);

cli_status lmdb_file_read(input *in, row_sink sink);

/* LMDB keeps each named database as a row of the main one. The first is true of every such row; the
 * second also asks that its value describes a tree, which a user's value hardly ever does. */
bool lmdb_file_could_name_database(og_slice key, og_slice value);
bool lmdb_file_seems_to_name_database(og_slice key, og_slice value);

cli_status lmdb_file_refuse_duplicates(const char *database_name);

#endif
