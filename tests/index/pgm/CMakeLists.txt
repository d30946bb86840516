ogive_test(pgm_lookup_test SOURCES lookup_test.c built_index.c LIBRARIES ogive_pgm ogive_pager)
