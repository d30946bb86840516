#ifndef OG_ENGINE_SALVAGE_SALVAGE_H
#define OG_ENGINE_SALVAGE_SALVAGE_H

#include "pager/file_ops.h"

#include <ogive/ogive.h>

/* og_salvage() on another disk than the system's. */
og_status og_salvage_with(const og_file_ops *ops, const char *dir, const char *dest,
                          const og_options *options, const og_salvage_observer *observer);

#endif
