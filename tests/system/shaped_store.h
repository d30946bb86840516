/* A store of rows of one shape under a 32 MiB budget, and the memory that the process has taken. */
#ifndef OG_TESTS_SYSTEM_SHAPED_STORE_H
#define OG_TESTS_SYSTEM_SHAPED_STORE_H

#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

#define BUDGET_BYTES (32 * OG_MIB)
#define ALLOWANCE_BYTES (16 * OG_MIB)
#define BUDGETED OPTIONS(.memory_bytes = BUDGET_BYTES, .no_sync = true)
#define MAX_SHAPED_VALUE_BYTES (100 * OG_KIB)

typedef struct row_shape {
    size_t key_bytes, value_bytes; /* each at least 8 */
    og_compression compression;
    uint64_t rows;
} row_shape;

/* Opens the test's store for rows of this shape, enough of them to make `bytes`. */
void shaped_open(row_shape wanted, uint64_t bytes);
extern row_shape shape;

/* Puts the row that comes at this step of a random order. */
og_status shaped_put(og_txn *txn, uint64_t step);

/* Both write the rows of the steps from `first` up to `end`. */
void shaped_load(uint64_t first, uint64_t end);
void shaped_commit(uint64_t first, uint64_t end);

/* Reads the rows of those steps, half singly and half in batches. */
void shaped_get(og_txn *txn, uint64_t first, uint64_t end);

/* Checks each row in a scan, and returns their number. */
uint64_t shaped_scan(og_txn *txn);

/* That the peak resident memory of the process, so far, is within the budget and the allowance. */
void assert_footprint_after(const char *what);

#endif
