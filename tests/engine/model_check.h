/* Compares what a space shows, through `txn` or with that NULL, with a plain map. */
#ifndef OG_TESTS_ENGINE_MODEL_CHECK_H
#define OG_TESTS_ENGINE_MODEL_CHECK_H

#include "tests/engine/plain_map.h"
#include "tests/support/key_sets.h"

#include <ogive/ogive.h>

typedef struct model_view {
    og_space *space;
    og_txn *txn;
    const plain_map *map;
} model_view;

/* Gets random keys of the set, singly and in a batch. */
void check_gets(model_view view, const key_set *keys, test_random *random);

/* Takes a cursor on a random walk of seeks, floors and steps both ways. */
void check_walk(model_view view, const key_set *keys, test_random *random);

/* Scans everything, forward and then backward. */
void check_scans(model_view view);

#endif
