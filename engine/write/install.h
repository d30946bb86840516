/* Changing the version: durably first, and then for readers.
 *
 * R2: a run file is deleted only after the manifest that drops it is durable, and no snapshot in
 *     this process and no pin from another can reach it.
 */
#ifndef OG_ENGINE_WRITE_INSTALL_H
#define OG_ENGINE_WRITE_INSTALL_H

#include "engine/db.h"

typedef struct og_change {
    og_status (*edit)(void *context, og_version *draft);
    void *context;
    uint32_t flushed_memtables; /* the oldest so many leave the view */
    bool is_commit;             /* it changes the rows, not just where they lie */
} og_change;

/* After OG_IO the change may be on disk all the same; any other failure changes nothing. */
og_status og_install(og_db *db, og_change change);

/* The same, with the disk reserve's room if it needs that. */
og_status og_install_borrowing(og_db *db, og_change change);

/* Adds a file that an earlier handle left behind to those that await deletion. */
og_status og_obsolete_add(og_db *db, uint64_t number, uint64_t last_version);

/* Deletes the obsolete files that R2 allows. True if others remain. */
bool og_obsolete_collect(og_db *db);

/* Leaves the others for the next handle. */
void og_obsolete_forget(og_db *db);

#endif
