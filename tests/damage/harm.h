/* The things that happen to files. */
#ifndef OG_TESTS_DAMAGE_HARM_H
#define OG_TESTS_DAMAGE_HARM_H

#include "tests/damage/sample.h"
#include "tests/support/random.h"

typedef enum harm {
    FLIP_A_BIT,
    FLIP_A_HEADER_BIT,
    ZERO_A_BLOCK,
    ZERO_ALL,
    TRUNCATE,
    TRUNCATE_AT_A_BLOCK,
    EXTEND,
    SWAP_BLOCKS,
    SWAP_FILES,
    PUT_BACK_OLDER,
    PUT_IN_FOREIGN,
    PUT_IN_A_FOREIGN_BLOCK,
    DELETE,
    HARM_COUNT
} harm;

extern const char *const harm_names[HARM_COUNT];

/* The sample's files, with one of them harmed; a swap harms a second. It may change nothing. */
image harm_apply(const sample *store, size_t position, harm kind, test_random *random);

#endif
