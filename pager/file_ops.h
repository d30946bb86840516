/* The one seam between Ogive and the system's files. Tests put a disk of their own behind it.
 *
 * Each function is one system call, or nearly: it may be interrupted or come up short, and it
 * returns a negative errno on failure. Retrying and reporting are file.c's work. */
#ifndef OG_PAGER_FILE_OPS_H
#define OG_PAGER_FILE_OPS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

/* The most reads that one queue has in flight. */
#define OG_QUEUE_DEPTH 128

typedef struct og_read {
    int fd;
    int part_count;
    struct iovec *parts;
    uint64_t offset;
    size_t done_bytes;
    /* A queue may call this as the read completes, so that work on it overlaps the others. */
    void (*arrived)(struct og_read *read);
    void *context;
} og_read;

typedef enum og_lock_kind {
    OG_UNLOCKED,
    OG_LOCK_SHARED,
    OG_LOCK_EXCLUSIVE
} og_lock_kind;

/* Returns false to end the listing. */
typedef bool (*og_name_visitor)(void *context, const char *name);

typedef struct og_file_ops og_file_ops;
struct og_file_ops {
    /* Names are relative to the descriptor `folder`, which may be AT_FDCWD. */
    int (*open)(const og_file_ops *ops, int folder, const char *name, int flags);
    int (*make_folder)(const og_file_ops *ops, int folder, const char *name);
    int (*rename)(const og_file_ops *ops, int folder, const char *from, const char *to);
    int (*link)(const og_file_ops *ops, int from_folder, const char *from, int to_folder,
                const char *to);
    int (*remove)(const og_file_ops *ops, int folder, const char *name, bool is_folder);
    int (*list)(const og_file_ops *ops, int folder, og_name_visitor visit, void *context);
    int (*sync_folder)(const og_file_ops *ops, int folder);
    int64_t (*free_bytes)(const og_file_ops *ops, int folder);

    void (*close)(const og_file_ops *ops, int fd);
    int64_t (*size)(const og_file_ops *ops, int fd);
    ssize_t (*read)(const og_file_ops *ops, int fd, const struct iovec *parts, int part_count,
                    uint64_t offset);
    ssize_t (*write)(const og_file_ops *ops, int fd, const void *data, size_t size,
                     uint64_t offset);
    int (*truncate)(const og_file_ops *ops, int fd, uint64_t size);
    int (*allocate)(const og_file_ops *ops, int fd, uint64_t offset, uint64_t size);
    int (*sync)(const og_file_ops *ops, int fd);

    /* Hints, which promise nothing. */
    void (*start_writeback)(const og_file_ops *ops, int fd, uint64_t offset, size_t size);
    void (*drop_from_cache)(const og_file_ops *ops, int fd, uint64_t offset, size_t size);
    void (*expect_random_reads)(const og_file_ops *ops, int fd);

    /* Atomically replaces the mapping at `address` with the file's first `size` bytes. */
    int (*map_over)(const og_file_ops *ops, int fd, void *address, size_t size);

    /* Byte-range locks that belong to the descriptor. A length of 0 has no end. `lock` never waits.
     * `find_lock` gives 1 and the start of another descriptor's lock in the range, or 0. */
    int (*lock)(const og_file_ops *ops, int fd, og_lock_kind kind, uint64_t start, uint64_t length);
    int (*find_lock)(const og_file_ops *ops, int fd, uint64_t start, uint64_t length,
                     uint64_t *found_start);

    /* `queue_read` has all its reads in flight together, and none when it returns. It sets each
     * `done_bytes`, to 0 for a read that failed. If it fails itself, the queue must be closed. */
    int (*queue_open)(const og_file_ops *ops, void **queue);
    int (*queue_read)(const og_file_ops *ops, void *queue, og_read *reads, size_t count);
    void (*queue_close)(const og_file_ops *ops, void *queue);
};

extern const og_file_ops og_system_file_ops;

#endif
