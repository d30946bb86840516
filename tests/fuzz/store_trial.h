/* Puts whatever is in the sample's folder through all the code that reads a store. */
#ifndef OG_TESTS_FUZZ_STORE_TRIAL_H
#define OG_TESTS_FUZZ_STORE_TRIAL_H

#include "tests/fuzz/sample_store.h"

/* NULL if the store is refused as damaged, or as being of a newer format. */
og_db *store_trial_open(bool read_only);

/* Opens, gets, seeks, scans both ways, checks and merges. Each call gives an answer or OG_CORRUPT,
 * and cursors move only in their direction. If og_check() finds no damage then nothing else does,
 * gets and scans agree, and the merge changes no row. Returns whether that was so.
 *
 * A forged index voids the second promise: it may find every key and yet misplace absent ones. */
bool store_trial_run(bool has_forged_index);

#endif
