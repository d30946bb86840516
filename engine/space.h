#ifndef OG_ENGINE_SPACE_H
#define OG_ENGINE_SPACE_H

#include "engine/db.h"

/* Checks a caller's name and options, which may be NULL, and gives what they ask for. */
og_status og_space_request_check(const char *name, const og_space_options *options,
                                 og_space_info *wanted);

void og_spaces_free(og_db *db);

#endif
