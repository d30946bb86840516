/* How processes share a store: byte-range locks on one empty file.
 *
 *     byte 0                       the writer
 *     byte 1                       the writer has yet to sync a manifest that is a commit
 *     byte 1 + v                   a reader of version v, whose files must stay
 *     from 2^62 + a log position   the writer has yet to sync anything logged from there on
 *
 * The locks belong to the descriptor, so they end with the process however it ends. A forked child
 * closes its copy at once, and can neither keep the store locked nor unlock it. */
#ifndef OG_ENGINE_VERSION_STORE_LOCK_H
#define OG_ENGINE_VERSION_STORE_LOCK_H

#include "pager/file.h"

#define OG_MAX_VERSION (((uint64_t)1 << 62) - 2)
#define OG_MAX_LOG_NUMBER (((uint64_t)1 << 30) - 4)

/* A zeroed lock is closed. */
typedef struct og_store_lock {
    bool is_inherited; /* this process is a fork of the one that opened it */
    og_file file;
    struct og_store_lock *next;
} og_store_lock;

/* A writer gets OG_BUSY if there is another. A reader writes nothing, and goes without the file if
 * it is missing. Close the lock even if this fails. */
og_status og_store_lock_open(og_store_lock *lock, og_folder *folder, bool is_writer);
void og_store_lock_close(og_store_lock *lock);

/* Opens it as a reader that keeps writers out, or gives OG_BUSY. It needs no write access. */
og_status og_store_lock_against_writers(og_store_lock *lock, og_folder *folder);

/* Pins or unpins the versions from `first` through `last`, if there are any. */
og_status og_versions_pin(const og_store_lock *lock, uint64_t first, uint64_t last);
void og_versions_unpin(const og_store_lock *lock, uint64_t first, uint64_t last);

/* Whether another handle may be reading one of them. */
bool og_versions_are_pinned(const og_store_lock *lock, uint64_t first, uint64_t last);

og_status og_manifest_hide(const og_store_lock *lock, bool is_hidden);
bool og_manifest_is_hidden(const og_store_lock *lock);

/* A durable writer hides its log from an offset on, and reveals it as it syncs. */
og_status og_log_hide_from(const og_store_lock *lock, uint64_t log_number, uint32_t offset);
void og_log_reveal_to(const og_store_lock *lock, uint64_t log_number, uint32_t offset);

/* A writer with no_sync says so, to show readers that it has taken the logs over. */
og_status og_log_hide_nothing(const og_store_lock *lock);

/* Lowers the sizes of this log and the next to what a writer has revealed, if one has taken them
 * over. */
og_status og_log_limit_to_revealed(const og_store_lock *lock, uint64_t log_number,
                                   uint64_t sizes[2], bool *has_writer);

#endif
