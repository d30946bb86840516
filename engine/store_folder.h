/* What a folder holds, judged by the names in it: a store, nothing yet, or something else. */
#ifndef OG_ENGINE_STORE_FOLDER_H
#define OG_ENGINE_STORE_FOLDER_H

#include "engine/db.h"

/* OG_OK for a store; OG_NOT_FOUND for a folder where one may be created; OG_CORRUPT for a store
 * that has lost its manifest; OG_INVALID for anything else. Changes nothing. */
og_status og_store_identify(og_folder *folder);

/* Writes an empty store. Only with the writer's lock. */
og_status og_store_create(og_folder *folder);

/* Disposes of the files that `version` does not name, and keeps their numbers from being reused. */
og_status og_store_clean_up(og_db *db, const og_version *version);

#endif
