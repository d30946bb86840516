/* cmocka, with the headers that it needs before it. */
#ifndef OG_TESTS_SUPPORT_TEST_H
#define OG_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#include <ogive/types.h>

/* As assert_true(), but analysers can see that a failure does not return. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s", #condition);                                                            \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_status(call, expected)                                                              \
    do {                                                                                           \
        const og_status actual_status = (call);                                                    \
        if (actual_status != (expected)) {                                                         \
            fail_msg("%s gave %s, not %s: %s", #call, og_status_name(actual_status),               \
                     og_status_name(expected), og_error());                                        \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_ok(call) assert_status(call, OG_OK)

#endif
