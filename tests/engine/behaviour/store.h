/* One store in a scratch folder, and ways to fill and to judge it. A failure fails the test. */
#ifndef OG_TESTS_ENGINE_BEHAVIOUR_STORE_H
#define OG_TESTS_ENGINE_BEHAVIOUR_STORE_H

#include "pager/bytes.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <ogive/ogive.h>

#define STORE "store"
#define OPTIONS(...) (&(og_options){.struct_bytes = sizeof(og_options), __VA_ARGS__})
#define FORMAT(format)                                                                             \
    (&(og_space_options){.struct_bytes = sizeof(og_space_options), .key_format = (format)})
#define SMALL OPTIONS(.memory_bytes = OG_MIN_MEMORY_BYTES, .no_sync = true)
#define LARGE OPTIONS(.memory_bytes = 256 * OG_MIB, .no_sync = true)
#define READER OPTIONS(.memory_bytes = OG_MIN_MEMORY_BYTES, .read_only = true)

/* The test's handle, its main space, and a buffer for gets. Tear-down closes and frees them. */
extern og_db *db;
extern og_space *space;
extern og_buffer got;

/* Fixtures. A store_test starts with STORE open under SMALL, and a bare_test with nothing. */
int store_enter(void **state);
int store_leave(void **state);
#define store_test(function) cmocka_unit_test_setup_teardown(function, store_enter, store_leave)
#define bare_test(function) cmocka_unit_test_setup_teardown(function, scratch_enter, store_leave)

/* Closes the handle first, if it is open. */
void store_open(const og_options *options);
void store_close(void);

og_stats stats_of(og_db *handle);
og_txn *begin(og_txn_mode mode);
og_cursor *cursor_on(og_space *in, og_txn *txn);
og_bulk *begin_bulk(void);
og_space *space_named(const char *name);

void assert_same(og_slice actual, og_slice expected);
void assert_row(og_cursor *cursor, og_slice expected_key, og_slice expected_value);
void assert_get(og_space *in, og_txn *txn, og_slice key, og_slice expected_value);
void assert_error_has(const char *words);

/* ---- Rows of text, written as "a=1 b=2" ---- */

static inline og_slice text(const char *string) {
    return og_slice_of(string, strlen(string));
}

void put_text(og_space *in, og_txn *txn, const char *rows);

/* That the space holds these rows and no others, by gets and by scans in both directions. */
void assert_text(og_space *in, og_txn *txn, const char *rows);

/* ---- Numbered rows, whose values tell their number and their edition ---- */

#define VALUE_BYTES 100
#define KEY(number) numbered_key((uint8_t[8]){0}, number)
#define VALUE(number, edition) numbered_value((uint8_t[VALUE_BYTES]){0}, number, edition)

og_slice numbered_key(uint8_t *bytes, uint64_t number);
og_slice numbered_value(uint8_t *bytes, uint64_t number, uint64_t edition);

/* Visits 0 to count - 1 out of order, as `step` goes from 0 to count - 1. */
static inline uint64_t shuffled(uint64_t step, uint64_t count) {
    return step * 2654435761u % count;
}

/* Both write rows 0 to count - 1 of the main space: by commits out of order, or in bulk. */
void put_numbered(uint64_t count, uint64_t edition);
void load_numbered(uint64_t count, uint64_t edition);

void assert_numbered_row(og_cursor *cursor, uint64_t number, uint64_t edition);

/* That the space holds rows 0, 1, ... of one edition and no others. Returns how many. */
uint64_t count_numbered(og_space *in, og_txn *txn, uint64_t edition);

#endif
