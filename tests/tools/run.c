#include "tests/tools/run.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_or_fail(const char *path, int flags) {
    const int descriptor = open(path, flags | O_CLOEXEC, 0600);
    require(descriptor >= 0);
    return descriptor;
}

launch fed(og_slice bytes) {
    file_write("fed", bytes);
    return (launch){.in = open_or_fail("fed", O_RDONLY)};
}

static pid_t start(const char *program, launch how, const char *const *args) {
    file_write_text("captured.out", "");
    file_write_text("captured.err", "");
    const int streams[] = {how.in ? how.in : open_or_fail("/dev/null", O_RDONLY),
                           how.out ? how.out : open_or_fail("captured.out", O_WRONLY),
                           how.err ? how.err : open_or_fail("captured.err", O_WRONLY)};
    const pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        const struct rlimit limit = {how.max_file_bytes, how.max_file_bytes};
        if (how.max_file_bytes)
            (void)setrlimit(RLIMIT_FSIZE, &limit);
        for (int i = 0; i < 3; i++)
            (void)dup2(streams[i], i);
        execv(program, (char *const *)args);
        _exit(127);
    }
    for (int i = 0; i < 3; i++)
        assert_int_equal(close(streams[i]), 0);
    return child;
}

pid_t run_start(launch how, const char *const *args) {
    return start(OGIVE_COMMAND, how, args);
}

outcome shell(const char *command) {
    const char *const args[] = {"sh",          "-c",    "PATH=${0%/*}:$PATH; eval \"$1\"",
                                OGIVE_COMMAND, command, NULL};
    return run_finish(start("/bin/sh", (launch){0}, args));
}

outcome run_finish(pid_t child) {
    static og_buffer out, err;
    int status;
    require(waitpid(child, &status, 0) == child);
    file_read("captured.out", &out);
    file_read("captured.err", &err);
    return (outcome){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     .out = out.data,
                     .err = err.data,
                     .out_bytes = out.size};
}
