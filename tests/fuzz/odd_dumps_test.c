/* Dumps whose lines do not end where a reader might expect. */
#include "tests/support/scratch.h"
#include "tests/tools/files.h"
#include "tests/tools/run.h"

/* Each line fills the reader's block of 262,144 bytes, and then goes on with what would be valid on
 * a line of its own. */
static void the_rest_of_a_long_line_is_not_taken_for_the_next(void **state) {
    (void)state;
    assert_fails(shell("printf 'VERSION=3\\nx=%0262142dHEADER=END\\nDATA=END\\n' 0 >f;"
                       "ogive load db f"),
                 2, "line 2: \"x=000");
    assert_fails(shell("printf '%262144sVERSION=3\\nHEADER=END\\nDATA=END\\n' '' >f;"
                       "ogive load db f --format mdb"),
                 2, "is longer than any line");
    assert_fails(shell("printf 'Keys in range: %0262129dKeys in range: 0\\n' 0 >f;"
                       "ogive load db f"),
                 2, "is longer than any line");
    assert_fails(shell("printf '%262144sKeys in range: 0\\n' '' >f; ogive load db f --format ldb"),
                 2, "is longer than any line");
}

static void half_of_a_crlf_at_the_end_of_a_block_is_not_blamed(void **state) {
    (void)state;
    assert_fails(shell("printf 'a\\r\\n%0262143d\\r\\n' 0 >f; ogive load db f"), 2,
                 "longer than the limit of 2048");
}

static void a_dump_that_is_no_plain_text_is_named_for_what_it_is(void **state) {
    (void)state;
    assert_fails(load_fed("0x61 ==> 0x31\rKeys in range: 1\r", "db"), 2, "(CR) alone");
    assert_fails(load_fed("\x1F\x8B\x08", "db", "--format", "mdb"), 2,
                 "ogive: standard input is compressed with gzip");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_rest_of_a_long_line_is_not_taken_for_the_next),
        scratch_test(half_of_a_crlf_at_the_end_of_a_block_is_not_blamed),
        scratch_test(a_dump_that_is_no_plain_text_is_named_for_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
