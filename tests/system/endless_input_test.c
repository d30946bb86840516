/* Input that never reaches a newline. The command must refuse it before it has taken much memory.
 */
#include "tests/system/shaped_store.h"
#include "tests/tools/run.h"

#include <stdio.h>
#include <sys/resource.h>

#define MDB_HEADER "VERSION=3\\nformat=bytevalue\\ntype=btree\\nHEADER=END\\n"

/* The peak is that of all the commands so far, so the tests go from the least to the most. */
static void assert_refused(const char *format, const char *start, const char *words,
                           size_t most_bytes) {
    char command[256];
    (void)snprintf(command, sizeof command,
                   "{ printf '%s'; tr '\\0' a </dev/zero; } 2>/dev/null |"
                   " ogive load db - --format %s --memory 32M",
                   start, format);
    assert_fails(shell(command), 2, words);
    struct rusage usage;
    require(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    assert_in_range((size_t)usage.ru_maxrss * OG_KIB, 1, most_bytes);
}

static void an_endless_key_or_header_is_refused_at_once(void **state) {
    (void)state;
    assert_refused("tsv", "", "line 1: key", ALLOWANCE_BYTES);
    assert_refused("mdb", "", "line 1", ALLOWANCE_BYTES);
    assert_refused("mdb", MDB_HEADER " ", "limit of 2048", ALLOWANCE_BYTES);
    assert_refused("ldb", "", "line 1", ALLOWANCE_BYTES);
    assert_refused("ldb", "0x", "limit of 2048", ALLOWANCE_BYTES);
}

/* Until then it may be a real value, which the command holds beside the budget. */
static void an_endless_value_is_refused_at_the_limit(void **state) {
    (void)state;
    assert_refused("tsv", "key\\t", "limit of 1 GiB", OG_MAX_VALUE_BYTES + ALLOWANCE_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_endless_key_or_header_is_refused_at_once),
        scratch_test(an_endless_value_is_refused_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
