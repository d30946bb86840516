#include "pager/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static og_status fail_system(const og_folder *folder, const char *name, const char *verb,
                             int64_t result) {
    const int error = (int)-result;
    const bool full = error == ENOSPC || error == EDQUOT;
    errno = error;
    og_error_set("%s%s%s: cannot %s: %m%s", folder->path, *name ? "/" : "", name, verb,
                 full ? "; free some disk space" : "");
    return full ? OG_FULL : error == ENOMEM ? OG_NO_MEMORY : OG_IO;
}

void og_error_set_damage(const og_folder *folder, const char *name, const char *format, ...) {
    char what[OG_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    og_error_set("%s/%s: %s; the store is damaged, so restore a backup or run `ogive salvage`",
                 folder->path, name, what);
}

static void count(_Atomic uint64_t *counter, uint64_t amount) {
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

static int open_uninterrupted(const og_file_ops *ops, int folder, const char *name, int flags) {
    int fd = -EINTR;
    while (fd == -EINTR)
        fd = ops->open(ops, folder, name, flags);
    return fd;
}

static og_status open_folder(og_folder *folder, bool create) {
    const og_file_ops *ops = folder->ops;
    folder->fd = open_uninterrupted(ops, AT_FDCWD, folder->path, O_RDONLY | O_DIRECTORY);
    if (folder->fd == -ENOENT && create) {
        const int result = ops->make_folder(ops, AT_FDCWD, folder->path);
        folder->is_new = result == 0;
        if (result == -ENOENT)
            return og_fail(OG_INVALID, "%s: cannot create it, since its parent folder is missing",
                           folder->path);
        if (result < 0 && result != -EEXIST)
            return fail_system(folder, "", "create the folder", result);
        folder->fd = open_uninterrupted(ops, AT_FDCWD, folder->path, O_RDONLY | O_DIRECTORY);
    }
    if (folder->fd == -ENOENT)
        return og_fail(OG_NOT_FOUND, "%s: no such store", folder->path);
    if (folder->fd == -ENOTDIR)
        return og_fail(OG_INVALID, "%s: not a store, which is a folder", folder->path);
    return folder->fd < 0 ? fail_system(folder, "", "open the folder", folder->fd) : OG_OK;
}

og_status og_folder_open(og_folder *folder, const og_file_ops *ops, const char *path, bool create) {
    *folder = (og_folder){.ops = ops, .path = strdup(path), .fd = -1};
    if (!folder->path)
        return og_fail_memory();
    const og_status status = open_folder(folder, create);
    if (status != OG_OK)
        og_folder_close(folder);
    return status;
}

void og_folder_close(og_folder *folder) {
    if (folder->path && folder->fd >= 0)
        folder->ops->close(folder->ops, folder->fd);
    free(folder->path);
    folder->path = NULL;
}

static og_status sync_with(int (*sync)(const og_file_ops *, int), og_folder *folder, int fd,
                           const char *name) {
    count(&folder->counters.syncs, 1);
    int result = -EINTR;
    while (result == -EINTR)
        result = sync(folder->ops, fd);
    if (result == 0)
        return OG_OK;
    (void)fail_system(folder, name, "sync", result);
    return OG_IO;
}

og_status og_folder_sync(og_folder *folder) {
    return sync_with(folder->ops->sync_folder, folder, folder->fd, "");
}

og_status og_folder_sync_parent(og_folder *folder) {
    const int parent = open_uninterrupted(folder->ops, folder->fd, "..", O_RDONLY | O_DIRECTORY);
    if (parent == -EACCES)
        return OG_OK; /* a folder made for us inside one that we may only pass through */
    if (parent < 0)
        return fail_system(folder, "..", "open", parent);
    const og_status status = sync_with(folder->ops->sync_folder, folder, parent, "..");
    folder->ops->close(folder->ops, parent);
    return status;
}

uint64_t og_folder_free_bytes(og_folder *folder) {
    const int64_t result = folder->ops->free_bytes(folder->ops, folder->fd);
    return result < 0 ? INT64_MAX : (uint64_t)result;
}

og_status og_folder_list(og_folder *folder, og_name_visitor visit, void *context) {
    int result = -EINTR;
    while (result == -EINTR)
        result = folder->ops->list(folder->ops, folder->fd, visit, context);
    return result < 0 ? fail_system(folder, "", "list the folder", result) : OG_OK;
}

og_status og_folder_rename(og_folder *folder, const char *from, const char *to) {
    const int result = folder->ops->rename(folder->ops, folder->fd, from, to);
    return result < 0 ? fail_system(folder, from, "rename", result) : OG_OK;
}

og_status og_folder_link(const og_folder *from_folder, const char *from, og_folder *folder,
                         const char *to) {
    const int result = folder->ops->link(folder->ops, from_folder->fd, from, folder->fd, to);
    if (result == -EXDEV)
        return og_fail(
            OG_INVALID,
            "%s: hard links cannot reach another file system than that of %s; make a copy",
            folder->path, from_folder->path);
    return result < 0 ? fail_system(from_folder, from, "link", result) : OG_OK;
}

og_status og_folder_remove_file(og_folder *folder, const char *name) {
    const int result = folder->ops->remove(folder->ops, folder->fd, name, false);
    return result < 0 && result != -ENOENT ? fail_system(folder, name, "delete", result) : OG_OK;
}

void og_folder_discard_file(og_folder *folder, const char *name) {
    (void)folder->ops->remove(folder->ops, folder->fd, name, false);
}

void og_folder_remove_if_empty(og_folder *folder) {
    (void)folder->ops->remove(folder->ops, AT_FDCWD, folder->path, true);
}

static bool page_out_to(og_folder *folder, const char *where, const og_region *region,
                        size_t size) {
    og_file file = {.folder = folder, .name = "(temporary)"};
    file.fd = where ? open_uninterrupted(folder->ops, folder->fd, where, O_RDWR | O_TMPFILE) : -1;
    if (file.fd < 0)
        return false;
    const bool moved = og_file_write(&file, region->data, size, 0) == OG_OK &&
                       og_file_truncate(&file, region->size) == OG_OK &&
                       folder->ops->map_over(folder->ops, file.fd, region->data, region->size) == 0;
    og_file_close(&file);
    return moved;
}

void og_folder_page_out(og_folder *folder, bool use_temporary_folder, og_region *region,
                        size_t size) {
    if (region->size < OG_MAPPED_REGION_BYTES || region->charged_bytes == 0)
        return;
    /* The store's disk may be full, and a container's root read-only. */
    const char *const places[] = {use_temporary_folder ? NULL : ".", secure_getenv("TMPDIR"),
                                  "/var/tmp", "/tmp"};
    for (size_t i = 0; i < sizeof places / sizeof *places && region->charged_bytes > 0; i++)
        if (page_out_to(folder, places[i], region, size))
            og_region_discharge(region);
}

og_status og_file_open(og_file *file, og_folder *folder, const char *name, og_file_mode mode) {
    static const int flags_of[] = {
        [OG_FILE_READ] = O_RDONLY,
        [OG_FILE_UPDATE] = O_RDWR,
        [OG_FILE_UPDATE_OR_CREATE] = O_RDWR | O_CREAT,
        [OG_FILE_CREATE] = O_RDWR | O_CREAT | O_TRUNC,
        [OG_FILE_READ_PAGES] = O_RDONLY,
        [OG_FILE_CREATE_PAGES] = O_WRONLY | O_CREAT | O_TRUNC,
    };
    const og_file_ops *ops = folder->ops;
    const int flags = flags_of[mode];
    const bool direct = mode >= OG_FILE_READ_PAGES && atomic_load(&folder->direct_io);
    *file = (og_file){0};
    int fd = open_uninterrupted(ops, folder->fd, name, direct ? flags | O_DIRECT : flags);
    if (direct && fd == -EINVAL) {
        atomic_store(&folder->direct_io, false);
        fd = open_uninterrupted(ops, folder->fd, name, flags);
    }
    if (fd < 0) {
        const og_status status = fail_system(folder, name, "open", fd);
        return fd == -ENOENT && !(flags & O_CREAT) ? OG_NOT_FOUND : status;
    }
    if (mode == OG_FILE_READ_PAGES)
        ops->expect_random_reads(ops, fd);
    *file = (og_file){.folder = folder, .fd = fd};
    (void)snprintf(file->name, sizeof file->name, "%s", name);
    return OG_OK;
}

void og_file_close(og_file *file) {
    if (file->folder)
        file->folder->ops->close(file->folder->ops, file->fd);
    file->folder = NULL;
}

og_status og_file_size(const og_file *file, uint64_t *size) {
    const int64_t result = file->folder->ops->size(file->folder->ops, file->fd);
    *size = result < 0 ? 0 : (uint64_t)result;
    return result < 0 ? fail_system(file->folder, file->name, "find the size", result) : OG_OK;
}

static void use_up_parts(og_read *read, size_t bytes) {
    while (read->part_count > 0 && bytes >= read->parts->iov_len) {
        bytes -= read->parts->iov_len;
        read->parts++;
        read->part_count--;
    }
    if (read->part_count > 0) {
        read->parts->iov_base = (uint8_t *)read->parts->iov_base + bytes;
        read->parts->iov_len -= bytes;
    }
}

og_status og_file_finish_read(const og_file *file, og_read *read) {
    og_folder *folder = file->folder;
    use_up_parts(read, read->done_bytes);
    while (read->part_count > 0) {
        const uint64_t offset = read->offset + read->done_bytes;
        const ssize_t result =
            folder->ops->read(folder->ops, file->fd, read->parts, read->part_count, offset);
        if (result == -EINTR)
            continue;
        /* Direct I/O refuses to go on from the ragged end of a file that was cut short. */
        uint64_t size = 0;
        if (result == 0 ||
            (result == -EINVAL && og_file_size(file, &size) == OG_OK && size <= offset))
            break;
        if (result < 0)
            return fail_system(folder, file->name, "read", result);
        read->done_bytes += (size_t)result;
        use_up_parts(read, (size_t)result);
    }
    count(&folder->counters.read_requests, 1);
    count(&folder->counters.read_bytes, read->done_bytes);
    return OG_OK;
}

og_status og_file_read(const og_file *file, void *data, size_t size, uint64_t offset) {
    struct iovec part = {data, size};
    og_read read = {.fd = file->fd, .part_count = 1, .parts = &part, .offset = offset};
    OG_TRY(og_file_finish_read(file, &read));
    if (read.done_bytes < size)
        return og_fail_damage(file->folder, file->name, "the file ends before byte %" PRIu64,
                              offset + size);
    return OG_OK;
}

og_status og_file_write(const og_file *file, const void *data, size_t size, uint64_t offset) {
    og_folder *folder = file->folder;
    for (size_t done = 0; done < size;) {
        const ssize_t result = folder->ops->write(
            folder->ops, file->fd, (const uint8_t *)data + done, size - done, offset + done);
        if (result == -EINTR)
            continue;
        if (result <= 0)
            return fail_system(folder, file->name, "write", result < 0 ? result : -EIO);
        done += (size_t)result;
    }
    count(&folder->counters.write_requests, 1);
    count(&folder->counters.written_bytes, size);
    return OG_OK;
}

og_status og_file_write_through(const og_file *file, const void *data, size_t size,
                                uint64_t offset) {
    OG_TRY(og_file_write(file, data, size, offset));
    file->folder->ops->start_writeback(file->folder->ops, file->fd, offset, size);
    return OG_OK;
}

og_status og_file_truncate(const og_file *file, uint64_t size) {
    int result = -EINTR;
    while (result == -EINTR)
        result = file->folder->ops->truncate(file->folder->ops, file->fd, size);
    return result < 0 ? fail_system(file->folder, file->name, "set the size", result) : OG_OK;
}

og_status og_file_allocate(const og_file *file, uint64_t offset, uint64_t size) {
    int result = -EINTR;
    while (result == -EINTR)
        result = file->folder->ops->allocate(file->folder->ops, file->fd, offset, size);
    return result < 0 ? fail_system(file->folder, file->name, "allocate", result) : OG_OK;
}

og_status og_file_sync(const og_file *file) {
    return sync_with(file->folder->ops->sync, file->folder, file->fd, file->name);
}

og_status og_file_lock(const og_file *file, og_lock_kind kind, uint64_t start, uint64_t length) {
    const int result = file->folder->ops->lock(file->folder->ops, file->fd, kind, start, length);
    if (result == -EAGAIN || result == -EACCES)
        return og_fail(OG_BUSY,
                       "%s: another handle has the store open for writing; try again when "
                       "it has closed",
                       file->folder->path);
    return result < 0 ? fail_system(file->folder, file->name, "lock", result) : OG_OK;
}

og_status og_file_find_lock(const og_file *file, uint64_t start, uint64_t length,
                            uint64_t *found_start) {
    const og_file_ops *ops = file->folder->ops;
    const int result = ops->find_lock(ops, file->fd, start, length, found_start);
    if (result < 0)
        return fail_system(file->folder, file->name, "look for locks", result);
    return result > 0 ? OG_OK : OG_NOT_FOUND;
}
