/* The manifest: one version, whole, in one checksummed file that is replaced by renaming. */
#ifndef OG_ENGINE_VERSION_MANIFEST_H
#define OG_ENGINE_VERSION_MANIFEST_H

#include "engine/version/version.h"

/* Durably writes the next manifest beside the current one. After a failure nothing has changed. */
og_status og_manifest_prepare(og_folder *folder, const og_version *version);

/* Makes the names of the files that it lists durable, and then its own taking over. After a failure
 * either one may be current. */
og_status og_manifest_switch(og_folder *folder);

/* Gives OG_NOT_FOUND if there is none. Files that `known`, which may be NULL, also has are shared
 * with it, so that their cached pages stay useful. */
og_status og_manifest_read(og_pager *pager, const og_version *known, og_version **version);

/* The number of the current version alone. */
og_status og_manifest_peek(og_folder *folder, uint64_t *number);

#endif
