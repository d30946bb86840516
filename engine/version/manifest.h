/* The manifest: one version, whole, in one checksummed file that is replaced by renaming.
 *
 * Without it nothing says which run is newer than which, so a copy lies beside it for salvage.
 *
 * V1: a manifest's copy is durable before the manifest takes over, and is deleted only once a later
 *     one has durably taken over.
 */
#ifndef OG_ENGINE_VERSION_MANIFEST_H
#define OG_ENGINE_VERSION_MANIFEST_H

#include "engine/format.h"
#include "engine/version/version.h"

static inline og_file_name og_manifest_copy_name(uint64_t version_number) {
    return og_file_name_of(OG_KIND_MANIFEST_COPY, version_number);
}

/* Whether the copy of version `later` shows that version `number` was replaced. While that one's
 * own copy is there, the next may never have taken over (V1). */
static inline bool og_manifest_was_replaced(uint64_t number, bool has_own_copy, uint64_t later) {
    return later > number + has_own_copy;
}

/* At least the size of its manifest. */
uint64_t og_manifest_bytes_bound(const og_version *version);

/* Durably writes the next manifest beside the current one. After a failure nothing has changed. */
og_status og_manifest_prepare(og_folder *folder, const og_version *version);
void og_manifest_abandon(og_folder *folder, const og_version *version);

/* Makes the names of the files that it lists durable, and then its own taking over. After a failure
 * either one may be current. */
og_status og_manifest_switch(og_folder *folder, const og_version *version);

/* Reads the manifest or a copy; OG_NOT_FOUND if there is none. Files that `known`, which may be
 * NULL, also has are shared with it, so that their cached pages stay useful. */
og_status og_manifest_read(og_pager *pager, const char *name, const og_version *known,
                           og_version **version);

/* The number of the current version alone. Refuses another format version. */
og_status og_manifest_peek(og_folder *folder, uint64_t *number);

/* OG_CORRUPT unless the copy of this number equals the manifest. */
og_status og_manifest_check_copy(og_pager *pager, uint64_t number);

/* For the current version, if its copy is missing. */
og_status og_manifest_restore_copy(og_folder *folder, const og_version *version);

#endif
