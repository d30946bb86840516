/* What happens to a store from outside its handle: other processes, and changes to its files. */
#ifndef OG_TESTS_ENGINE_BEHAVIOUR_OUTSIDE_H
#define OG_TESTS_ENGINE_BEHAVIOUR_OUTSIDE_H

#include "tests/engine/behaviour/store.h"

#include <sys/types.h>

/* Makes a failed assertion print itself and abort, as it must off the test's own thread. */
void abort_on_failure(void);

/* Runs `work` in a child process, which then ends as in a crash: it closes nothing. */
pid_t child_start(void (*work)(void));
void child_run(void (*work)(void));

typedef struct store_file {
    char path[64];
    size_t size;
} store_file;

/* How many of the store's files match a pattern such as "*.run", and the largest of them. */
size_t count_files(const char *pattern);
store_file largest_file(const char *pattern);

void flip_bit(const char *path, size_t offset);

#endif
