#include "tests/engine/behaviour/outside.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void abort_on_failure(void) {
    require(setenv("CMOCKA_TEST_ABORT", "1", 1) == 0);
}

pid_t child_start(void (*work)(void)) {
    (void)fflush(NULL);
    const pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        abort_on_failure();
        work();
        _exit(0);
    }
    return child;
}

void child_run(void (*work)(void)) {
    int status = -1;
    require(waitpid(child_start(work), &status, 0) > 0);
    assert_int_equal(status, 0);
}

static size_t survey(const char *pattern, store_file *largest) {
    char wanted[sizeof largest->path];
    (void)snprintf(wanted, sizeof wanted, STORE "/%s", pattern);
    glob_t found = {0};
    const size_t count = glob(wanted, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        struct stat info;
        if (stat(found.gl_pathv[i], &info) == 0 && (size_t)info.st_size >= largest->size) {
            largest->size = (size_t)info.st_size;
            (void)snprintf(largest->path, sizeof largest->path, "%s", found.gl_pathv[i]);
        }
    }
    globfree(&found);
    return count;
}

size_t count_files(const char *pattern) {
    return survey(pattern, &(store_file){0});
}

store_file largest_file(const char *pattern) {
    store_file largest = {0};
    require(survey(pattern, &largest) > 0);
    return largest;
}

void flip_bit(const char *path, size_t offset) {
    const int fd = open(path, O_RDWR);
    uint8_t byte = 0;
    require(fd >= 0 && pread(fd, &byte, 1, (off_t)offset) == 1);
    byte ^= 0x10;
    require(pwrite(fd, &byte, 1, (off_t)offset) == 1 && close(fd) == 0);
}
