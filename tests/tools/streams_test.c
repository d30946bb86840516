/* Pipes, full disks and terminals on the standard streams. */
#include "tests/tools/run.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

static launch into_closed_pipe(void) {
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0);
    assert_int_equal(close(ends[0]), 0);
    return (launch){.out = ends[1]};
}

static launch into_full_disk(void) {
    const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
    require(full >= 0);
    return (launch){.out = full};
}

static void a_closed_pipe_ends_a_command_quietly(void **state) {
    (void)state;
    file_write_rows("in", 20000);
    assert_prints(run_with(into_closed_pipe(), "load", "db", "in"), "");
    assert_prints(run_with(into_closed_pipe(), "scan", "db"), "");
    assert_prints(run_with(into_closed_pipe(), "get", "db", "key0000001"), "");
}

static void output_that_cannot_be_written_is_an_error(void **state) {
    (void)state;
    file_write_rows("in", 20000);
    assert_int_equal(run("load", "db", "in").status, 0);
    assert_fails(run_with(into_full_disk(), "dump", "db"), 3, "standard output");
    assert_fails(run_with(into_full_disk(), "get", "db", "key0000001"), 3, "standard output");
    assert_fails(run_with(into_full_disk(), "--help"), 3, "standard output");
}

static void a_dump_that_leaves_the_os_cache_as_it_goes_is_whole(void **state) {
    (void)state;
    file_write_rows("in", 800000);
    assert_int_equal(run("load", "db", "in").status, 0);
    assert_prints(shell("ogive dump db > out && LC_ALL=C sort in | cmp - out"), "");
}

static void progress_shows_on_a_terminal_and_is_erased(void **state) {
    (void)state;
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    require(terminal >= 0 && unlockpt(terminal) == 0);
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0);
    const launch how = {.in = ends[0], .err = open(ptsname(terminal), O_WRONLY | O_NOCTTY)};
    const pid_t child = run_start(how, ARGS("load", "db", "-"));

    /* The load lasts until the bar appears, however long that takes. */
    struct pollfd drawn = {.fd = terminal, .events = POLLIN};
    do
        require(dprintf(ends[1], "k\tv\n") > 0);
    while (poll(&drawn, 1, 20) == 0);
    assert_int_equal(close(ends[1]), 0);

    char screen[4096] = "";
    FILE *stream = fdopen(terminal, "r");
    require(stream);
    const size_t size = fread(screen, 1, sizeof screen - 1, stream);
    (void)fclose(stream);
    assert_contains(screen, "\rReading");
    assert_string_equal(screen + size - 3, "  \r");
    const outcome loaded = run_finish(child);
    assert_int_equal(loaded.status, 0);
    assert_null(strchr(loaded.out, '\r'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_closed_pipe_ends_a_command_quietly),
        scratch_test(output_that_cannot_be_written_is_an_error),
        scratch_test(a_dump_that_leaves_the_os_cache_as_it_goes_is_whole),
        scratch_test(progress_shows_on_a_terminal_and_is_erased),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
