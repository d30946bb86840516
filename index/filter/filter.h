/* A learned filter over sorted keys: a model first, and a backup filter behind it.
 *
 * The filter is packed into pages, each for a range of keys, so that it is cached like any other
 * part of a file. A PGM index, the directory, finds the page for a key.
 *
 * F1: a key that was added is never ruled out.
 * F2: any other key, even right beside an added one, passes with a chance of at most about
 *     2^-fingerprint_bits.
 */
#ifndef OG_INDEX_FILTER_FILTER_H
#define OG_INDEX_FILTER_FILTER_H

#include "pager/page_list.h"

#define OG_FILTER_MIN_FINGERPRINT_BITS 4
#define OG_FILTER_MAX_FINGERPRINT_BITS 16

typedef struct og_filter_builder og_filter_builder;

og_status og_filter_builder_new(og_budget *budget, unsigned fingerprint_bits,
                                og_filter_builder **builder);
void og_filter_builder_free(og_filter_builder *builder);

/* Keys come in strictly increasing order. `hash` is og_key_hash(key). */
og_status og_filter_builder_add(og_filter_builder *builder, og_slice key, uint64_t hash);

/* The memory that the builder holds, which grows with the filter. */
size_t og_filter_builder_bytes(const og_filter_builder *builder);

/* Hands over the filter and its directory, each of at least one page. Only
 * og_filter_builder_free() may follow. */
og_status og_filter_builder_finish(og_filter_builder *builder, og_page_list *pages,
                                   og_page_list *directory);

/* True if no key can make a probe read outside this page or fail to end. */
bool og_filter_page_is_valid(const uint8_t *page);

/* `page` is the one that the directory gives for `key`, and `hash` is og_key_hash(key). */
bool og_filter_page_may_contain(const uint8_t *page, og_slice key, uint64_t hash);

#endif
