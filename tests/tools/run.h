/* Runs the real `ogive` in the working directory. */
#ifndef OG_TESTS_TOOLS_RUN_H
#define OG_TESTS_TOOLS_RUN_H

#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/tools/files.h"

#include <string.h>
#include <sys/types.h>

#define ARGS(...) ((const char *const[]){"ogive", __VA_ARGS__, NULL})

/* Where a descriptor is 0, input is empty and output is captured. Others are closed once passed. */
typedef struct launch {
    int in, out, err;
    size_t max_file_bytes; /* makes larger writes fail; 0 for no limit */
} launch;

/* The text is valid until the next command finishes. */
typedef struct outcome {
    int status; /* 128 plus the signal's number if it was killed */
    const char *out, *err;
    size_t out_bytes;
} outcome;

pid_t run_start(launch how, const char *const *args);
outcome run_finish(pid_t child);

#define run_with(how, ...) run_finish(run_start(how, ARGS(__VA_ARGS__)))
#define run(...) run_with((launch){0}, __VA_ARGS__)

/* For pipelines with other programs. In `command`, ogive is the one under test. */
outcome shell(const char *command);

/* Standard input that holds these bytes. */
launch fed(og_slice bytes);

/* Macros, so that a failure names the line of the test. */

/* It succeeded, printed exactly `expected`, and had nothing to say on standard error. */
#define assert_prints(call, expected)                                                              \
    do {                                                                                           \
        const outcome ended = (call);                                                              \
        assert_string_equal(ended.err, "");                                                        \
        assert_int_equal(ended.status, 0);                                                         \
        assert_string_equal(ended.out, expected);                                                  \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" is not in: %s", part, text);                                          \
    } while (0)

/* It printed no result, and exited with this status and a message that holds `part`. */
#define assert_fails(call, expected_status, part)                                                  \
    do {                                                                                           \
        const outcome ended = (call);                                                              \
        assert_contains(ended.err, part);                                                          \
        assert_int_equal(ended.status, expected_status);                                           \
        assert_string_equal(ended.out, "");                                                        \
    } while (0)

/* It succeeded, with a warning that holds `part`. */
#define assert_warns(call, part)                                                                   \
    do {                                                                                           \
        const outcome ended = (call);                                                              \
        assert_contains(ended.err, "warning: ");                                                   \
        assert_contains(ended.err, part);                                                          \
        assert_int_equal(ended.status, 0);                                                         \
    } while (0)

#define load_fed(text, ...) run_with(fed(BYTES(text)), "load", __VA_ARGS__, "-")

/* Loads tsv text into a store, with any further arguments. */
#define load_text(text, ...)                                                                       \
    do {                                                                                           \
        const outcome ended = load_fed(text, __VA_ARGS__);                                         \
        assert_string_equal(ended.err, "");                                                        \
        assert_int_equal(ended.status, 0);                                                         \
    } while (0)

#endif
