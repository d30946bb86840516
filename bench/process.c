#include "bench/process.h"

#include "bench/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void bench_process_run(const char *const *arguments, const char *output, int failure_status) {
    FILE *messages = tmpfile();
    if (!messages)
        bench_fail("cannot create a temporary file: %s", strerror(errno));
    posix_spawn_file_actions_t files;
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output,
                                           O_WRONLY | O_CREAT | O_TRUNC, 0600);
    (void)posix_spawn_file_actions_adddup2(&files, fileno(messages), STDERR_FILENO);
    pid_t child;
    int status,
        error = posix_spawnp(&child, *arguments, &files, NULL, (char *const *)arguments, environ);
    (void)posix_spawn_file_actions_destroy(&files);
    if (error != 0)
        bench_exit(failure_status, "cannot run %s: %s; see --help", *arguments, strerror(error));
    if (waitpid(child, &status, 0) != child || status != 0) {
        char line[256];
        rewind(messages);
        const char *message = fgets(line, sizeof line, messages) ? line : "no message";
        bench_exit(failure_status, "%s failed: %.*s", *arguments, (int)strcspn(message, "\n"),
                   message);
    }
    (void)fclose(messages);
}
