/* Prints a store as text for LMDB's mdb_load. */
#ifndef OG_TOOLS_MDB_EXPORT_H
#define OG_TOOLS_MDB_EXPORT_H

#include "store.h"

/* All spaces, or the one that --space names. */
cli_status mdb_export(store *opened);

#endif
