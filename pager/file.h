/* A store's folder and its files, over og_file_ops: calls here finish interrupted and short
 * operations, count the I/O, and name the file in their errors. */
#ifndef OG_PAGER_FILE_H
#define OG_PAGER_FILE_H

#include "pager/file_ops.h"
#include "pager/region.h"

#define OG_FILE_NAME_BYTES 32

typedef struct og_io_counters {
    _Atomic uint64_t read_requests, read_bytes, write_requests, written_bytes, syncs;
} og_io_counters;

typedef struct og_folder {
    const og_file_ops *ops;
    char *path; /* as the caller gave it, for messages */
    int fd;
    bool is_new;           /* opening it created it */
    atomic_bool direct_io; /* cleared if the file system refuses it */
    og_io_counters counters;
} og_folder;

/* A zeroed og_file is closed. */
typedef struct og_file {
    og_folder *folder;
    int fd;
    char name[OG_FILE_NAME_BYTES];
} og_file;

typedef enum og_file_mode {
    OG_FILE_READ,
    OG_FILE_UPDATE,
    OG_FILE_UPDATE_OR_CREATE,
    OG_FILE_CREATE, /* empties one that exists */
    /* For whole pages at aligned addresses. These use direct I/O if the folder does. */
    OG_FILE_READ_PAGES,
    OG_FILE_CREATE_PAGES
} og_file_mode;

/* Opening what does not exist is OG_NOT_FOUND, for folders and files alike. */
og_status og_folder_open(og_folder *folder, const og_file_ops *ops, const char *path, bool create);
void og_folder_close(og_folder *folder);

/* Makes the folder's entries durable; og_folder_sync_parent() does so for its own name. */
og_status og_folder_sync(og_folder *folder);
og_status og_folder_sync_parent(og_folder *folder);

/* On the folder's disk; vast if it will not say. */
uint64_t og_folder_free_bytes(og_folder *folder);

og_status og_folder_list(og_folder *folder, og_name_visitor visit, void *context);
og_status og_folder_rename(og_folder *folder, const char *from, const char *to);

og_status og_folder_link(const og_folder *from_folder, const char *from, og_folder *folder,
                         const char *to);

/* Removing an absent file is fine, and a folder with files in it is left alone. */
og_status og_folder_remove_file(og_folder *folder, const char *name);
void og_folder_remove_if_empty(og_folder *folder);

/* For cleaning up: what it fails to remove is found at the next open, and og_error() is kept. */
void og_folder_discard_file(og_folder *folder, const char *name);

/* Moves the first `size` bytes of a region that no longer changes to a nameless file, at the same
 * addresses, so that they are the OS cache's to evict. On failure the region stays as it was. */
void og_folder_page_out(og_folder *folder, bool use_temporary_folder, og_region *region,
                        size_t size);

og_status og_file_open(og_file *file, og_folder *folder, const char *name, og_file_mode mode);
void og_file_close(og_file *file);

og_status og_file_size(const og_file *file, uint64_t *size);

/* Reads on from `read->done_bytes` until the parts are full or the file ends. Uses up the parts. */
og_status og_file_finish_read(const og_file *file, og_read *read);

/* The file ending early is OG_CORRUPT. */
og_status og_file_read(const og_file *file, void *data, size_t size, uint64_t offset);

og_status og_file_write(const og_file *file, const void *data, size_t size, uint64_t offset);
og_status og_file_truncate(const og_file *file, uint64_t size);

/* Also starts the writeback: the device works while we do, and a later sync finds little left. */
og_status og_file_write_through(const og_file *file, const void *data, size_t size,
                                uint64_t offset);

/* Takes blocks from the disk, as a write would, and lengthens the file to hold them. */
og_status og_file_allocate(const og_file *file, uint64_t offset, uint64_t size);

/* Any failure is OG_IO, even for want of room: what the disk now holds is unknown. */
og_status og_file_sync(const og_file *file);

/* A lock that another descriptor holds is OG_BUSY. */
og_status og_file_lock(const og_file *file, og_lock_kind kind, uint64_t start, uint64_t length);

/* Sets `*found_start` to the start of another descriptor's lock in the range, or gives
 * OG_NOT_FOUND. */
og_status og_file_find_lock(const og_file *file, uint64_t start, uint64_t length,
                            uint64_t *found_start);

#define og_fail_full(folder)                                                                       \
    og_fail(OG_FULL, "%s: the disk is full; free some disk space, or delete rows", (folder)->path)

/* Reports damage: "PATH/NAME: <what>; <what to do>". */
__attribute__((cold, format(printf, 3, 4))) void
og_error_set_damage(const og_folder *folder, const char *name, const char *format, ...);
#define og_fail_damage(folder, name, ...)                                                          \
    (og_error_set_damage(folder, name, __VA_ARGS__), (og_status)OG_CORRUPT)

#endif
