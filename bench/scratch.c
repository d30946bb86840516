#include "bench/scratch.h"

#include "bench/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define STAT_BLOCK_BYTES 512

static char folder[PATH_MAX];
static pid_t cleaner;
static int cleaner_pipe;
static uint64_t walked_bytes; /* nftw() passes its callback no context */

typedef int (*visitor)(const char *path, const struct stat *info, int type, struct FTW *place);

static void walk(const char *path, visitor visit, const char *action) {
    if (nftw(path, visit, 8, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        bench_fail("cannot %s %s: %s", action, path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place) {
    (void)info, (void)type, (void)place;
    return remove(path);
}

static int sync_file(const char *path, int advice) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    int error = fdatasync(fd) != 0 ? errno : posix_fadvise(fd, 0, 0, advice);
    (void)close(fd);
    errno = error;
    return error;
}

static int sync_entry(const char *path, const struct stat *info, int type, struct FTW *place) {
    (void)info, (void)place;
    return type == FTW_F ? sync_file(path, POSIX_FADV_NORMAL) : 0;
}

/* The kernel drops only clean pages. */
static int uncache_entry(const char *path, const struct stat *info, int type, struct FTW *place) {
    (void)info, (void)place;
    return type == FTW_F ? sync_file(path, POSIX_FADV_DONTNEED) : 0;
}

static int measure_entry(const char *path, const struct stat *info, int type, struct FTW *place) {
    (void)path, (void)place;
    if (type == FTW_F)
        walked_bytes += (uint64_t)info->st_blocks * STAT_BLOCK_BYTES;
    return 0;
}

void bench_folder_remove(const char *path) {
    walk(path, remove_entry, "remove");
}

void bench_folder_renew(const char *path) {
    bench_folder_remove(path);
    if (mkdir(path, 0700) != 0)
        bench_fail("cannot create %s: %s", path, strerror(errno));
}

void bench_folder_sync(const char *path) {
    walk(path, sync_entry, "sync");
}

void bench_folder_uncache(const char *path) {
    walk(path, uncache_entry, "empty the OS cache of");
}

uint64_t bench_folder_disk_bytes(const char *path) {
    walked_bytes = 0;
    walk(path, measure_entry, "measure");
    return walked_bytes;
}

/* The pipe closes when the benchmark ends, even by a crash or SIGKILL, and by then no engine's
 * thread can still be creating files. A signal handler could promise neither. */
static _Noreturn void clean_up_after(int pipe_end) {
    sigset_t signals;
    (void)sigfillset(&signals);
    (void)sigprocmask(SIG_BLOCK, &signals, NULL);
    (void)setsid();
    char byte;
    while (read(pipe_end, &byte, 1) < 0 && errno == EINTR)
        continue;
    bench_folder_remove(folder);
    _Exit(EXIT_SUCCESS);
}

void bench_scratch_begin(const char *parent) {
    (void)snprintf(folder, sizeof folder, "%s/ogive-bench-XXXXXX", parent);
    if (!mkdtemp(folder))
        bench_refuse("cannot create a folder in %s: %s; give --scratch", parent, strerror(errno));
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (cleaner = fork()) < 0) {
        int error = errno;
        (void)rmdir(folder);
        bench_fail("cannot start a process: %s", strerror(error));
    }
    if (cleaner == 0) {
        (void)close(ends[1]);
        clean_up_after(ends[0]);
    }
    (void)close(ends[0]);
    cleaner_pipe = ends[1];
}

void bench_scratch_end(void) {
    (void)close(cleaner_pipe);
    (void)waitpid(cleaner, NULL, 0);
}

bool bench_scratch_is_in_memory(void) {
    struct statfs info;
    return statfs(folder, &info) == 0 && (info.f_type == TMPFS_MAGIC || info.f_type == RAMFS_MAGIC);
}

uint64_t bench_scratch_free_bytes(void) {
    struct statfs info;
    if (statfs(folder, &info) != 0)
        bench_fail("cannot measure the room in %s: %s", folder, strerror(errno));
    return info.f_bavail * (uint64_t)info.f_bsize;
}

char *bench_scratch_path(const char *name) {
    char *path;
    return bench_allocated(asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path);
}
