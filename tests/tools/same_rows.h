/* Compares stores through the library, so that a fault in the command cannot hide itself. */
#ifndef OG_TESTS_TOOLS_SAME_ROWS_H
#define OG_TESTS_TOOLS_SAME_ROWS_H

#include "tests/tools/run.h"

/* The same spaces, with the same rows. */
void assert_same_rows(const char *first, const char *second);

/* The shell command succeeds and makes "copy" the same as "db". The copy is then removed. */
#define assert_copies(command)                                                                     \
    do {                                                                                           \
        const outcome ended = shell(command);                                                      \
        if (ended.status != 0)                                                                     \
            fail_msg("%s", ended.err);                                                             \
        assert_same_rows("db", "copy");                                                            \
        assert_int_equal(scratch_remove("copy"), 0);                                               \
    } while (0)

/* Adds rows of random bytes to a space, some with empty values and a few with values longer than a
 * block of input. The first key has the greatest size. */
void put_random_rows(const char *folder, const char *space_name, size_t min_key_bytes,
                     size_t max_key_bytes);

#endif
