/* What can be read of a run's rows and erasures, as a source that only goes forward. It reports the
 * keys that it passes over. */
#ifndef OG_ENGINE_SALVAGE_READABLE_SOURCE_H
#define OG_ENGINE_SALVAGE_READABLE_SOURCE_H

#include "engine/rows/source.h"
#include "engine/salvage/losses.h"

/* The caller keeps the run alive. Each seek, and each search for an erasure, is for a key no less
 * than the one before, and tells it that the keys between do not matter. */
og_status og_readable_source_open(const og_run *run, size_t window_pages, og_losses *losses,
                                  og_source **source);

#endif
