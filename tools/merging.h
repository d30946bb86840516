/* Waiting for the store's background merges, with a progress bar. */
#ifndef OG_TOOLS_MERGING_H
#define OG_TOOLS_MERGING_H

#include <ogive/ogive.h>

/* `merge` is og_flush or og_compact. */
og_status merging_await(og_db *db, og_status (*merge)(og_db *));

/* Awaits the merges that a large change has made due, which closing would leave to the next writer.
 * The change stands whatever becomes of them; closing reports damage that they meet. */
void merging_settle(og_db *db);

#endif
