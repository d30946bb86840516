/* A recursive PGM index that gives the exact page of a key.
 *
 * The targets are pages numbered from 0 in key order, and the index is told only the boundaries
 * between them. It is packed into pages, with the root last. A lookup starts at the root and calls
 * og_pgm_page_find() once a level.
 *
 * P1: a key between a target's first and last key, inclusive, finds that target.
 * P2: every key finds some target, and a greater key never finds an earlier one. A key between two
 *     targets finds either.
 * P3: a child index page comes before its parent, and every level is shorter than the one below.
 */
#ifndef OG_INDEX_PGM_PGM_H
#define OG_INDEX_PGM_PGM_H

#include "pager/page_list.h"

typedef struct og_pgm_builder og_pgm_builder;

/* A new builder has one target. */
og_status og_pgm_builder_new(og_budget *budget, og_pgm_builder **builder);
void og_pgm_builder_free(og_pgm_builder *builder);

/* The current target could end after `last` or, a row early, after `before_last`. True if the
 * second gives a boundary so much cheaper that it is worth the unused room. */
bool og_pgm_builder_prefers_early_cut(const og_pgm_builder *builder, og_slice before_last,
                                      og_slice last, og_slice next);

/* Ends the current target with the key `last` and starts another with `next`, which is greater. */
og_status og_pgm_builder_add(og_pgm_builder *builder, og_slice last, og_slice next);

/* The memory that the builder holds, which grows with the index. */
size_t og_pgm_builder_bytes(const og_pgm_builder *builder);

/* Hands over the index, of at least one page. Only og_pgm_builder_free() may follow. */
og_status og_pgm_builder_finish(og_pgm_builder *builder, og_page_list *pages);

/* True if no key can make a lookup read outside this page or fail to end. The number found may
 * still be anything, so the caller checks its range. */
bool og_pgm_page_is_valid(const uint8_t *page);

typedef struct og_pgm_step {
    uint32_t number; /* of the target, or else of the index page to search next */
    bool is_target;
} og_pgm_step;

og_pgm_step og_pgm_page_find(const uint8_t *page, og_slice key);

#endif
