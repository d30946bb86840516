/* A whole filter in memory, and keys to put in it. */
#ifndef OG_TESTS_INDEX_FILTER_BUILT_FILTER_H
#define OG_TESTS_INDEX_FILTER_BUILT_FILTER_H

#include "index/filter/filter.h"
#include "tests/support/key_sets.h"

typedef struct built_filter {
    og_budget budget;
    og_page_list pages, directory;
    size_t count;
    unsigned bits;
} built_filter;

/* Checks that every page is valid and that every key passes (F1). */
void built_filter_new(built_filter *filter, const og_slice *keys, size_t count, unsigned bits);

/* Checks that the budget is whole again. */
void built_filter_free(built_filter *filter);

/* Checks that the fast and the portable probe agree. */
bool built_filter_passes(const built_filter *filter, og_slice key);

/* The same for any valid page. Aims at the segments that the page claims to have, since random keys
 * would miss them all. */
void filter_page_probe_everywhere(const uint8_t *page, test_random *random);

/* In whole pages, with the directory. */
double built_filter_bits_per_key(const built_filter *filter);

/* Checks F2, with room for chance: `passed` of `asked` absent keys got through. */
void built_filter_check_rate(const built_filter *filter, size_t passed, size_t asked);

/* Ascending keys of one size, each a prefix and then a number. Zeroed, it is empty. */
typedef struct id_list {
    const char *prefix; /* or NULL */
    int digits;         /* of a decimal number; 0 for eight big-endian bytes */
    uint64_t last;
    size_t count;
    og_buffer bytes, slices;
} id_list;

typedef struct gap_shape {
    uint64_t unit;
    size_t uniform_limit; /* gaps of 1 to this many units, or if 0, */
    size_t mean;          /* geometric gaps */
    size_t jump_every;    /* jumps of up to 2^40 units; 0 for none */
} gap_shape;

void id_list_extend(id_list *ids, size_t count, gap_shape shape, test_random *random);

/* Stretches of many lengths and shapes, from consecutive to random. */
void id_list_extend_mixed(id_list *ids, size_t count, test_random *random);

/* Valid until the list changes. */
og_slice *id_list_keys(id_list *ids);
void id_list_free(id_list *ids);

/* Builds a filter from all but about `percent` in 100 keys, checks F2 on the rest, and returns how
 * many of them passed. */
size_t built_filter_holding_out(built_filter *filter, const og_slice *keys, size_t count,
                                unsigned bits, size_t percent, test_random *random);

#endif
