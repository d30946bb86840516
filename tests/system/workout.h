/* Every way in which a store reaches its files, over numbered rows, with each answer checked. */
#ifndef OG_TESTS_SYSTEM_WORKOUT_H
#define OG_TESTS_SYSTEM_WORKOUT_H

#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

/* Over twice the smallest budget, so that reads go to the files. */
#define WORKOUT_ROWS 50000

/* Rows 0 to count - 1 of one edition. */
typedef struct numbered_rows {
    og_space *space;
    uint64_t count, edition;
} numbered_rows;

/* Each reads a few hundred rows at random. Any thread may call them. */
void read_singly(numbered_rows rows, test_random *random);
void read_in_a_batch(numbered_rows rows, test_random *random);
void read_by_cursor(numbered_rows rows, test_random *random);

/* All three, several times. */
void read_every_way(numbered_rows rows, test_random *random);

/* Backs the test's store up, and checks the copy. Returns its size in rows. */
uint64_t back_up_and_count(const char *dir, uint64_t edition);

/* Loads, commits, merges, reads, checks and backs up the test's store, which is open. */
void work_out(void);

#endif
