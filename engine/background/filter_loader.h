#ifndef OG_ENGINE_BACKGROUND_FILTER_LOADER_H
#define OG_ENGINE_BACKGROUND_FILTER_LOADER_H

#include "engine/db.h"

/* Brings into the cache the filters of the runs where lookups have missed them, newest run first,
 * as far as their share of the budget goes; and evicts those beyond it. */
void og_filters_load(og_db *db);

#endif
