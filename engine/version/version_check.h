/* Verifies the files that say what a store holds now: the manifest, its copy and the two logs. */
#ifndef OG_ENGINE_VERSION_VERSION_CHECK_H
#define OG_ENGINE_VERSION_VERSION_CHECK_H

#include "engine/log/log.h"
#include "engine/version/version.h"

#define OG_VERSION_FILES 4

typedef struct og_version_findings {
    og_failure files[OG_VERSION_FILES];
} og_version_findings;

/* Safe beside a live writer. The files must hold at least what a handle has already got from them:
 * the version `known`, and the logs `seen` up to their ends. Fails only if it reaches no verdict.
 */
og_status og_version_check(og_pager *pager, const og_version *known, const og_log seen[2],
                           og_version_findings *findings);

#endif
