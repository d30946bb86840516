/* Reading large values through their cache. None of this may be called inside an epoch. */
#ifndef OG_ENGINE_READ_LARGE_VALUES_H
#define OG_ENGINE_READ_LARGE_VALUES_H

#include "engine/read/lookup.h"
#include "engine/read/row_cache.h"

/* Lets go of the loan's value, and keeps its storage. */
void og_loan_return(og_row_cache *cache, og_loan *loan);

/* Lends the value of a scan's OG_ROW_LARGE row. A scan fills only room that the cache has free. */
og_status og_large_value_borrow(og_row_cache *cache, const og_row *row, og_loan *loan);

/* Ends those of up to OG_FETCH_PAGES lookups that need a value, with their reads in flight
 * together. With `loans`, one for each lookup, those values are lent. The caller keeps the version
 * alive. */
void og_lookups_read_values(og_row_cache *cache, og_lookup *lookups, size_t count, og_loan *loans);

#endif
