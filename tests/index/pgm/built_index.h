/* An index over a key set, built as the engine builds one. */
#ifndef OG_TESTS_INDEX_PGM_BUILT_INDEX_H
#define OG_TESTS_INDEX_PGM_BUILT_INDEX_H

#include "index/pgm/pgm.h"
#include "tests/support/key_sets.h"

typedef struct built_index {
    og_budget budget;
    og_page_list pages;
    size_t *starts; /* each target's first row, then the number of rows */
    size_t targets, early_cuts;
    size_t peak_bytes; /* the most that the builder held */
} built_index;

void built_index_init(built_index *index, const key_set *set, size_t rows_per_target);

/* Checks that all memory goes back to the budget. */
void built_index_free(built_index *index);

/* Walks down from the root, checking P3, and counts the pages read in `levels` unless it is NULL.
 */
size_t built_index_find(const built_index *index, og_slice key, size_t *levels);

#endif
