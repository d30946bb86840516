/* The simulated disk as an og_file_ops. One handle at a time opens a store, so locks always
 * succeed; and it has no nameless files, so memtables stay in memory. */
#include "tests/simulation/disk.h"

#include "pager/page.h"
#include "tests/simulation/allocator.h"
#include "tests/simulation/scheduler.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>

static sim_disk *disk_of(const og_file_ops *ops) {
    return (sim_disk *)ops;
}

static sim_node *node_of(const og_file_ops *ops, int fd) {
    sim_node *node = fd == AT_FDCWD ? disk_of(ops)->nodes[0] : disk_of(ops)->descriptors[fd];
    assert(node);
    return node;
}

/* Begins every call. Gives the error that the call must fail with, or 0. */
static int enter(const og_file_ops *ops, sim_call call, const char *name) {
    sim_fault *fault = &disk_of(ops)->fault;
    scheduler_preempt();
    const bool is_spared = fault->only_name && !strstr(name, fault->only_name);
    return !is_spared && sim_fault_strikes(fault, call) ? fault->error : 0;
}

#define ENTER(call, name)                                                                          \
    do {                                                                                           \
        const int error = enter(ops, call, name);                                                  \
        if (error > 0)                                                                             \
            return -error;                                                                         \
    } while (0)

static uint64_t free_bytes_of(const sim_disk *disk) {
    const uint64_t used = sim_disk_used_bytes(disk);
    return used < disk->capacity_bytes ? (disk->capacity_bytes - used) & ~(OG_PAGE_BYTES - 1) : 0;
}

static uint64_t max_size_of(const sim_disk *disk, const sim_node *file) {
    return og_round_up(file->size, OG_PAGE_BYTES) + free_bytes_of(disk);
}

static int change(const og_file_ops *ops, int fd, sim_change what) {
    sim_disk_change(disk_of(ops), node_of(ops, fd), what);
    return 0;
}

static sim_node *create(const og_file_ops *ops, int folder, const char *name, bool is_folder) {
    sim_node *node = sim_node_new(disk_of(ops), node_of(ops, folder), name, is_folder);
    change(ops, folder, sim_naming("", name, node));
    return node;
}

static int sim_open(const og_file_ops *ops, int folder, const char *name, int flags) {
    if ((flags & O_TMPFILE) == O_TMPFILE)
        return -EOPNOTSUPP;
    ENTER(SIM_OPEN, name);
    sim_disk *disk = disk_of(ops);
    sim_node *node = strcmp(name, "..") == 0 ? node_of(ops, folder)->parent
                                             : sim_node_find(node_of(ops, folder), name);
    if (!node && !(flags & O_CREAT))
        return -ENOENT;
    if (!node)
        node = create(ops, folder, name, false);
    else if (flags & O_TRUNC)
        sim_disk_change(disk, node, (sim_change){.kind = SIM_RESIZED});
    int fd = 0;
    while (disk->descriptors[fd])
        if (++fd == SIM_MAX_DESCRIPTORS)
            return -EMFILE;
    disk->descriptors[fd] = node;
    disk->open_count++;
    node->users++;
    return fd;
}

static void sim_close(const og_file_ops *ops, int fd) {
    node_of(ops, fd)->users--;
    disk_of(ops)->descriptors[fd] = NULL;
    disk_of(ops)->open_count--;
}

static int sim_make_folder(const og_file_ops *ops, int folder, const char *name) {
    ENTER(SIM_NAME, name);
    if (sim_node_find(node_of(ops, folder), name))
        return -EEXIST;
    create(ops, folder, name, true);
    return 0;
}

static int sim_rename(const og_file_ops *ops, int folder, const char *from, const char *to) {
    const int error = enter(ops, SIM_NAME, to);
    sim_node *node = sim_node_find(node_of(ops, folder), from);
    disk_of(ops)->is_in_doubt |= error != 0;
    return error ? -error : node ? change(ops, folder, sim_naming(from, to, node)) : -ENOENT;
}

static int sim_link(const og_file_ops *ops, int from_folder, const char *from, int to_folder,
                    const char *to) {
    ENTER(SIM_NAME, to);
    sim_node *node = sim_node_find(node_of(ops, from_folder), from);
    if (sim_node_find(node_of(ops, to_folder), to))
        return -EEXIST;
    return node ? change(ops, to_folder, sim_naming("", to, node)) : -ENOENT;
}

static int sim_remove(const og_file_ops *ops, int folder, const char *name, bool is_folder) {
    ENTER(SIM_NAME, name);
    const sim_node *node = sim_node_find(node_of(ops, folder), name);
    if (node && is_folder && node->entry_count > 0)
        return -ENOTEMPTY;
    return node ? change(ops, folder, sim_naming(name, "", NULL)) : -ENOENT;
}

static int sim_list(const og_file_ops *ops, int folder, og_name_visitor visit, void *context) {
    ENTER(SIM_OPEN, "");
    const sim_node *node = node_of(ops, folder);
    const size_t count = node->entry_count; /* of a copy, since visitors delete */
    sim_entry *entries = sim_resize(NULL, count * sizeof *entries);
    og_copy(entries, node->entries, count * sizeof *entries);
    for (size_t i = 0; i < count && visit(context, entries[i].name); i++) {
    }
    sim_free(entries);
    return 0;
}

static int sim_sync(const og_file_ops *ops, int fd) {
    const sim_node *node = node_of(ops, fd);
    const int error = enter(ops, SIM_SYNC, node->name);
    disk_of(ops)->is_in_doubt |= error != 0 && error != EINTR;
    if (error == 0 || (error != EINTR && !node->is_folder))
        change(ops, fd, (sim_change){.kind = error ? SIM_FAILED_TO_SYNC : SIM_SYNCED});
    return -error;
}

static int64_t sim_free_bytes(const og_file_ops *ops, int folder) {
    ENTER(SIM_ASK, node_of(ops, folder)->name);
    return (int64_t)free_bytes_of(disk_of(ops));
}

static int64_t sim_size(const og_file_ops *ops, int fd) {
    ENTER(SIM_ASK, node_of(ops, fd)->name);
    return (int64_t)node_of(ops, fd)->size;
}

static ssize_t sim_read(const og_file_ops *ops, int fd, const struct iovec *parts, int part_count,
                        uint64_t offset) {
    sim_node *file = node_of(ops, fd);
    const int error = enter(ops, SIM_READ, file->name);
    if (error > 0)
        return -error;
    const uint64_t end =
        og_min(file->size, error == SIM_SHORT ? offset + parts->iov_len / 3 + 1 : UINT64_MAX);
    uint64_t at = offset;
    for (int i = 0; i < part_count && at < end; i++) {
        const size_t size = og_min(parts[i].iov_len, end - at);
        memcpy(parts[i].iov_base, sim_node_bytes(file) + at, size);
        at += size;
    }
    return (ssize_t)(at - offset);
}

static ssize_t sim_write(const og_file_ops *ops, int fd, const void *data, size_t size,
                         uint64_t offset) {
    const sim_node *file = node_of(ops, fd);
    const int error = enter(ops, SIM_WRITE, file->name);
    const uint64_t max_size = max_size_of(disk_of(ops), file);
    const size_t max_bytes = disk_of(ops)->max_write_bytes;
    if (error == EINTR || offset >= max_size || (max_bytes > 0 && size > max_bytes))
        return error == EINTR ? -EINTR : -ENOSPC;
    /* Even one that fails may leave some of its bytes. */
    size = og_min(error > 0            ? size / 2
                  : error == SIM_SHORT ? size / 3 + 1
                                       : size,
                  max_size - offset);
    if (size > 0)
        change(ops, fd,
               (sim_change){.kind = SIM_WROTE, .offset = offset, .size = size, .data = data});
    return error > 0 ? -error : (ssize_t)size;
}

static int sim_truncate(const og_file_ops *ops, int fd, uint64_t size) {
    ENTER(SIM_WRITE, node_of(ops, fd)->name);
    return change(ops, fd, (sim_change){.kind = SIM_RESIZED, .size = size});
}

static int sim_allocate(const og_file_ops *ops, int fd, uint64_t offset, uint64_t size) {
    const sim_node *file = node_of(ops, fd);
    ENTER(SIM_WRITE, file->name);
    if (offset + size > max_size_of(disk_of(ops), file))
        return -ENOSPC;
    return change(ops, fd,
                  (sim_change){.kind = SIM_RESIZED, .size = og_max(file->size, offset + size)});
}

static void sim_take_hint(const og_file_ops *ops, int fd, uint64_t offset, size_t size) {
    assert(offset + size <= node_of(ops, fd)->size);
    (void)ops, (void)fd, (void)offset, (void)size;
}

static void sim_expect_random_reads(const og_file_ops *ops, int fd) {
    (void)node_of(ops, fd);
}

static int sim_lock(const og_file_ops *ops, int fd, og_lock_kind kind, uint64_t start,
                    uint64_t length) {
    (void)kind, (void)start, (void)length;
    ENTER(SIM_ASK, node_of(ops, fd)->name);
    return 0;
}

static int sim_find_lock(const og_file_ops *ops, int fd, uint64_t start, uint64_t length,
                         uint64_t *found_start) {
    *found_start = start;
    return sim_lock(ops, fd, OG_UNLOCKED, start, length);
}

static int sim_queue_open(const og_file_ops *ops, void **queue) {
    ENTER(SIM_OPEN, "");
    disk_of(ops)->open_count++;
    *queue = disk_of(ops);
    return 0;
}

static int sim_queue_read(const og_file_ops *ops, void *queue, og_read *reads, size_t count) {
    (void)queue;
    for (size_t i = count; i-- > 0;) { /* they may complete in any order */
        og_read *read = &reads[i];
        const ssize_t result = sim_read(ops, read->fd, read->parts, read->part_count, read->offset);
        read->done_bytes = result > 0 ? (size_t)result : 0;
        if (read->arrived)
            read->arrived(read);
    }
    return 0;
}

static void sim_queue_close(const og_file_ops *ops, void *queue) {
    (void)queue;
    disk_of(ops)->open_count--;
}

const og_file_ops sim_disk_ops = {
    .open = sim_open,
    .make_folder = sim_make_folder,
    .rename = sim_rename,
    .link = sim_link,
    .remove = sim_remove,
    .list = sim_list,
    .sync_folder = sim_sync,
    .free_bytes = sim_free_bytes,
    .close = sim_close,
    .size = sim_size,
    .read = sim_read,
    .write = sim_write,
    .truncate = sim_truncate,
    .allocate = sim_allocate,
    .sync = sim_sync,
    .start_writeback = sim_take_hint,
    .drop_from_cache = sim_take_hint,
    .expect_random_reads = sim_expect_random_reads,
    .lock = sim_lock,
    .find_lock = sim_find_lock,
    .queue_open = sim_queue_open,
    .queue_read = sim_queue_read,
    .queue_close = sim_queue_close,
};
