/* Judges the reads of a store that may be damaged. */
#ifndef OG_TESTS_DAMAGE_READING_H
#define OG_TESTS_DAMAGE_READING_H

#include "tests/damage/sample.h"

/* The files that differ from the sample's. */
typedef struct culprits {
    const image_file *files[2];
    size_t count;
} culprits;

culprits culprits_in(const image *harmed, const sample *store);

/* That the message names one of them, with the page unless the whole file is at fault. */
void assert_blames(const char *message, const culprits *harmed);

/* That every get, batch of gets, and step of a scan in either direction gives what the model holds,
 * or OG_CORRUPT with the right blame. Returns the number of those failures. */
size_t judge_reads(og_db *handle, const model *rows, const culprits *harmed);

#endif
