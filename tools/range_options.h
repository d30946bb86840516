/* The range of keys that --from, --to, --prefix, --reverse and --limit describe. */
#ifndef OG_TOOLS_RANGE_OPTIONS_H
#define OG_TOOLS_RANGE_OPTIONS_H

#include "range.h"

/* `wanted.from` may be above `wanted.to`, and the range is then empty. */
typedef cli_status (*range_action)(const store *opened, range wanted);

/* As store_run(), for an action on that range. */
cli_status range_options_run(const arguments *args, store_access access, range_action action);

#endif
