#ifndef OG_ENGINE_OPEN_H
#define OG_ENGINE_OPEN_H

#include "pager/file_ops.h"

#include <ogive/ogive.h>

/* og_open() on another disk than the system's. */
og_status og_open_with(const og_file_ops *ops, const char *dir, const og_options *options,
                       og_db **db);

/* Opens a store that this very call creates. og_close_and_remove() takes it away again. */
og_status og_open_new(const char *dir, const og_options *options, og_db **db);
void og_close_and_remove(og_db *db);

#endif
