#include "pager/file_ops.h"
#include "pager/uring.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static int checked(int result) {
    return result < 0 ? -errno : result;
}

static int system_open(const og_file_ops *ops, int folder, const char *name, int flags) {
    (void)ops;
    const int fd = checked(openat(folder, name, flags | O_CLOEXEC, 0666));
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    /* The program has closed a standard stream. What it still prints must not land in a store. */
    const int moved = checked(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    close(fd);
    return moved;
}

static int system_make_folder(const og_file_ops *ops, int folder, const char *name) {
    (void)ops;
    return checked(mkdirat(folder, name, 0777));
}

static int system_rename(const og_file_ops *ops, int folder, const char *from, const char *to) {
    (void)ops;
    return checked(renameat(folder, from, folder, to));
}

static int system_link(const og_file_ops *ops, int from_folder, const char *from, int to_folder,
                       const char *to) {
    (void)ops;
    return checked(linkat(from_folder, from, to_folder, to, 0));
}

static int system_remove(const og_file_ops *ops, int folder, const char *name, bool is_folder) {
    (void)ops;
    return checked(unlinkat(folder, name, is_folder ? AT_REMOVEDIR : 0));
}

static int system_list(const og_file_ops *ops, int folder, og_name_visitor visit, void *context) {
    const int fd = system_open(ops, folder, ".", O_RDONLY | O_DIRECTORY);
    if (fd < 0)
        return fd;
    DIR *entries = fdopendir(fd);
    if (!entries) {
        const int result = -errno;
        close(fd);
        return result;
    }
    int result = 0;
    for (bool more = true; more;) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        result = -errno;
        more = entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                         visit(context, entry->d_name));
    }
    closedir(entries);
    return result;
}

static int system_sync_folder(const og_file_ops *ops, int folder) {
    (void)ops;
    return checked(fsync(folder));
}

static int64_t system_free_bytes(const og_file_ops *ops, int folder) {
    (void)ops;
    struct statvfs info;
    if (fstatvfs(folder, &info) < 0)
        return -errno;
    /* A file system with no set size reports none. */
    return info.f_blocks == 0 ? -ENOSYS : (int64_t)(info.f_bavail * info.f_frsize);
}

static void system_close(const og_file_ops *ops, int fd) {
    (void)ops;
    close(fd);
}

static int64_t system_size(const og_file_ops *ops, int fd) {
    (void)ops;
    struct stat info;
    return fstat(fd, &info) < 0 ? -errno : info.st_size;
}

static ssize_t system_read(const og_file_ops *ops, int fd, const struct iovec *parts,
                           int part_count, uint64_t offset) {
    (void)ops;
    const ssize_t result = part_count == 1
                               ? pread(fd, parts->iov_base, parts->iov_len, (off_t)offset)
                               : preadv(fd, parts, part_count, (off_t)offset);
    return result < 0 ? -errno : result;
}

static ssize_t system_write(const og_file_ops *ops, int fd, const void *data, size_t size,
                            uint64_t offset) {
    (void)ops;
    const ssize_t result = pwrite(fd, data, size, (off_t)offset);
    return result < 0 ? -errno : result;
}

static int system_truncate(const og_file_ops *ops, int fd, uint64_t size) {
    (void)ops;
    return checked(ftruncate(fd, (off_t)size));
}

static int system_allocate(const og_file_ops *ops, int fd, uint64_t offset, uint64_t size) {
    (void)ops;
    return -posix_fallocate(fd, (off_t)offset, (off_t)size);
}

static int system_sync(const og_file_ops *ops, int fd) {
    (void)ops;
    return checked(fdatasync(fd));
}

static void system_start_writeback(const og_file_ops *ops, int fd, uint64_t offset, size_t size) {
    (void)ops;
    (void)sync_file_range(fd, (off_t)offset, (off_t)size, SYNC_FILE_RANGE_WRITE);
}

static void system_drop_from_cache(const og_file_ops *ops, int fd, uint64_t offset, size_t size) {
    (void)ops;
    (void)posix_fadvise(fd, (off_t)offset, (off_t)size, POSIX_FADV_DONTNEED);
}

static void system_expect_random_reads(const og_file_ops *ops, int fd) {
    (void)ops;
    (void)posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
}

/* A failed mmap(MAP_FIXED) may already have unmapped the old pages, so map aside, then move. */
static int system_map_over(const og_file_ops *ops, int fd, void *address, size_t size) {
    (void)ops;
    void *aside = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    if (aside == MAP_FAILED)
        return -errno;
    if (mremap(aside, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) != MAP_FAILED)
        return 0;
    const int result = -errno;
    munmap(aside, size);
    return result;
}

static struct flock lock_request(og_lock_kind kind, uint64_t start, uint64_t length) {
    static const short types[] = {
        [OG_UNLOCKED] = F_UNLCK, [OG_LOCK_SHARED] = F_RDLCK, [OG_LOCK_EXCLUSIVE] = F_WRLCK};
    return (struct flock){.l_type = types[kind],
                          .l_whence = SEEK_SET,
                          .l_start = (off_t)start,
                          .l_len = (off_t)length};
}

static int system_lock(const og_file_ops *ops, int fd, og_lock_kind kind, uint64_t start,
                       uint64_t length) {
    (void)ops;
    struct flock request = lock_request(kind, start, length);
    return checked(fcntl(fd, F_OFD_SETLK, &request));
}

static int system_find_lock(const og_file_ops *ops, int fd, uint64_t start, uint64_t length,
                            uint64_t *found_start) {
    (void)ops;
    struct flock request = lock_request(OG_LOCK_EXCLUSIVE, start, length);
    if (fcntl(fd, F_OFD_GETLK, &request) < 0)
        return -errno;
    *found_start = (uint64_t)request.l_start;
    return request.l_type != F_UNLCK;
}

const og_file_ops og_system_file_ops = {
    .open = system_open,
    .make_folder = system_make_folder,
    .rename = system_rename,
    .link = system_link,
    .remove = system_remove,
    .list = system_list,
    .sync_folder = system_sync_folder,
    .free_bytes = system_free_bytes,
    .close = system_close,
    .size = system_size,
    .read = system_read,
    .write = system_write,
    .truncate = system_truncate,
    .allocate = system_allocate,
    .sync = system_sync,
    .start_writeback = system_start_writeback,
    .drop_from_cache = system_drop_from_cache,
    .expect_random_reads = system_expect_random_reads,
    .map_over = system_map_over,
    .lock = system_lock,
    .find_lock = system_find_lock,
    .queue_open = og_uring_open,
    .queue_read = og_uring_read,
    .queue_close = og_uring_close,
};
