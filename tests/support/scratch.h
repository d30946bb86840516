/* A temporary folder for one test. */
#ifndef OG_TESTS_SUPPORT_SCRATCH_H
#define OG_TESTS_SUPPORT_SCRATCH_H

/* cmocka fixtures: set-up makes a new empty folder the working directory; tear-down deletes it. */
int scratch_enter(void **state);
int scratch_leave(void **state);

#define scratch_test(function)                                                                     \
    cmocka_unit_test_setup_teardown(function, scratch_enter, scratch_leave)

/* Deletes a folder and all in it. */
int scratch_remove(const char *path);

#endif
