/* A store churns while its new rows mostly replace old ones. All that it takes on disk beyond its
 * live rows is then waste: logs, hidden rows, and files that a merge has half used up. To keep
 * those under half the live rows' size, logs and files are cut shorter and writers wait for the
 * merger.
 */
#ifndef OG_ENGINE_WRITE_CHURN_H
#define OG_ENGINE_WRITE_CHURN_H

#include "engine/write/new_runs.h"

/* Judges by the runs that a flush has written. */
void og_churn_note_flush(og_db *db, const og_new_runs *runs);

/* Sets the store's limit on logs, and its delay, for a version. */
void og_churn_note_version(og_db *db, const og_version *version);

#endif
