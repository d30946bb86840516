/* What a folder holds, judged by the names in it: a store, nothing yet, or something else. */
#ifndef OG_ENGINE_STORE_FOLDER_H
#define OG_ENGINE_STORE_FOLDER_H

#include "engine/db.h"

/* OG_OK for a store; OG_NOT_FOUND for a folder where one may be created; OG_CORRUPT for a store
 * that has lost its manifest; OG_INVALID for anything else. Changes nothing. */
og_status og_store_identify(og_folder *folder);

/* What lies beside a version's files. Start with it zeroed, and free `leftovers`. */
typedef struct og_store_survey {
    og_buffer leftovers; /* the names of a store's files that it does not name, end to end */
    bool has_reserve, has_own_copy;
} og_store_survey;

/* OG_CORRUPT if an old manifest has been put in the place of a later one (V1). */
og_status og_store_survey_take(og_store_survey *survey, og_folder *folder,
                               const og_version *version);

/* Takes the writer's lock of a folder where a store may be created; any other is OG_INVALID. */
og_status og_store_claim_new(og_folder *folder, og_store_lock *lock);

/* A backup's first step and its last. Between them the folder opens as nothing, not even as empty.
 */
og_status og_store_mark_unfinished(og_folder *folder);
void og_store_mark_finished(og_folder *folder);

/* Makes a draft, with its run files in place or with no spaces yet, the folder's first version.
 * Only with the writer's lock, as is removing a store's files. */
og_status og_store_create(og_folder *folder, og_version *draft);
og_status og_store_remove_files(og_folder *folder);

/* Disposes of the leftovers, keeps their numbers from being reused, and restores a missing copy of
 * the manifest. */
og_status og_store_clean_up(og_db *db, const og_version *version, const og_store_survey *survey);

#endif
