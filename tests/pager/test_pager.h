/* A pager in a scratch folder, with one file of numbered pages that is four times its budget. */
#ifndef OG_TESTS_PAGER_TEST_PAGER_H
#define OG_TESTS_PAGER_TEST_PAGER_H

#include "pager/paged_file.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define BUDGET_BYTES OG_MIB
#define FILE_PAGES 1024
#define FILE_NAME "pages"
#define FILE_ID 42

extern og_pager pager;
extern og_paged_file file;

/* The pager's disk: the system's, until a test replaces a function. */
extern og_file_ops disk;

extern const og_page_type data_type, filter_type, index_type;

/* Fixtures. Tear-down fails unless closing gives the whole budget back. */
int pager_enter(void **state);
int pager_leave(void **state);
#define pager_test(function) cmocka_unit_test_setup_teardown(function, pager_enter, pager_leave)

void write_pages(const char *name, uint64_t id, uint32_t count);

/* That these are the bytes which write_pages() gave that page. */
void assert_page(const uint8_t *page, uint64_t id, uint32_t number);

/* Brings pages of `file` into the cache one by one, and checks them. */
void visit(const og_page_type *type, uint32_t first, uint32_t count);

/* How many of these pages of `file` are cached. Asking is no hit. */
size_t count_cached(uint32_t first, uint32_t count);

/* Asks for data pages 0, step, 2 * step ... of `file`. */
void request_pages(og_page_request *requests, size_t count, uint32_t step);

/* Checks and unpins the pages that were answered. Returns how many were. */
size_t settle(const og_page_request *requests, size_t count);

/* That one fetch of such pages answers them all. */
void assert_fetches(size_t count, uint32_t step);

#endif
