/* Sorted, distinct keys in the shapes that break indexes, and in the shapes that are common. */
#ifndef OG_TESTS_SUPPORT_KEY_SETS_H
#define OG_TESTS_SUPPORT_KEY_SETS_H

#include "tests/support/random.h"

#include <ogive/types.h>

/* Integers are eight big-endian bytes. */
typedef enum key_set_kind {
    KEY_SET_NONE,
    KEY_SET_ONE,
    KEY_SET_EMPTY_KEY,      /* the empty key, then keys of one to three bytes */
    KEY_SET_EXTREMES,       /* 0, UINT64_MAX and their neighbours */
    KEY_SET_CONSECUTIVE,    /* integers on both sides of 2^63 */
    KEY_SET_OUTLIER,        /* small integers and one far above them */
    KEY_SET_EXPONENTIAL,    /* integers of every magnitude */
    KEY_SET_LONG_PREFIX,    /* keys that differ only after 1,000 bytes */
    KEY_SET_LONGEST,        /* 2,048 bytes, in groups that differ only in their last bytes */
    KEY_SET_NESTED,         /* chains of keys, each a prefix of the next */
    KEY_SET_TRAILING_ZEROS, /* keys that differ only in how many zero bytes end them */
    KEY_SET_RANDOM,         /* uniform integers */
    KEY_SET_CLUSTERED,      /* integers with small gaps and rare large jumps */
    KEY_SET_TENANTS,        /* about 40 bytes, as in tenant/0042/orders/... */
    KEY_SET_KINDS
} key_set_kind;

typedef struct key_set {
    const char *name;
    og_slice *keys;
    size_t count;
} key_set;

/* At most `count` keys: fewer where the kind has fewer, or where draws repeat. */
key_set key_set_new(key_set_kind kind, size_t count, test_random *random);
void key_set_free(key_set *set);

/* How many of the set's keys are less than `key`. */
size_t key_set_rank(const key_set *set, og_slice key);

#endif
