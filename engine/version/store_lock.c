#include "engine/version/store_lock.h"

#include "engine/format.h"

#include <pthread.h>

#define WRITER_AT 0
#define MANIFEST_AT 1
#define VERSIONS_AT 1 /* they count from 1 */
#define LOGS_AT ((uint64_t)1 << 62)

static pthread_mutex_t open_locks_mutex = PTHREAD_MUTEX_INITIALIZER;
static og_store_lock *open_locks;
static pthread_once_t fork_watch_once = PTHREAD_ONCE_INIT;
static bool is_watching_forks;

static void before_fork(void) {
    pthread_mutex_lock(&open_locks_mutex);
}

static void after_fork_in_parent(void) {
    pthread_mutex_unlock(&open_locks_mutex);
}

static void after_fork_in_child(void) {
    for (; open_locks; open_locks = open_locks->next) {
        open_locks->is_inherited = true;
        og_file_close(&open_locks->file);
    }
    pthread_mutex_unlock(&open_locks_mutex);
}

static void watch_forks(void) {
    is_watching_forks = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

og_status og_store_lock_open(og_store_lock *lock, og_folder *folder, bool is_writer) {
    pthread_once(&fork_watch_once, watch_forks);
    if (!is_watching_forks)
        return og_fail_memory();
    pthread_mutex_lock(&open_locks_mutex);
    const og_status status = og_file_open(&lock->file, folder, OG_LOCK_NAME,
                                          is_writer ? OG_FILE_UPDATE_OR_CREATE : OG_FILE_READ);
    lock->next = open_locks;
    open_locks = lock;
    pthread_mutex_unlock(&open_locks_mutex);
    if (status != OG_OK)
        return status == OG_NOT_FOUND ? OG_OK : status;
    return is_writer ? og_file_lock(&lock->file, OG_LOCK_EXCLUSIVE, WRITER_AT, 1) : OG_OK;
}

og_status og_store_lock_against_writers(og_store_lock *lock, og_folder *folder) {
    OG_TRY(og_store_lock_open(lock, folder, false));
    return lock->file.folder ? og_file_lock(&lock->file, OG_LOCK_SHARED, WRITER_AT, 1) : OG_OK;
}

void og_store_lock_close(og_store_lock *lock) {
    pthread_mutex_lock(&open_locks_mutex);
    for (og_store_lock **link = &open_locks; *link; link = &(*link)->next) {
        if (*link == lock) {
            *link = lock->next;
            break;
        }
    }
    /* A child on its way to exec may still have the descriptor, so closing ours is not enough. */
    if (lock->file.folder)
        (void)og_file_lock(&lock->file, OG_UNLOCKED, 0, 0);
    og_file_close(&lock->file);
    pthread_mutex_unlock(&open_locks_mutex);
}

static og_status lock_versions(const og_store_lock *lock, og_lock_kind kind, uint64_t first,
                               uint64_t last) {
    if (!lock->file.folder || first > last)
        return OG_OK;
    return og_file_lock(&lock->file, kind, VERSIONS_AT + first, last - first + 1);
}

og_status og_versions_pin(const og_store_lock *lock, uint64_t first, uint64_t last) {
    return lock_versions(lock, OG_LOCK_SHARED, first, last);
}

void og_versions_unpin(const og_store_lock *lock, uint64_t first, uint64_t last) {
    (void)lock_versions(lock, OG_UNLOCKED, first, last);
}

bool og_versions_are_pinned(const og_store_lock *lock, uint64_t first, uint64_t last) {
    uint64_t found = 0;
    return og_file_find_lock(&lock->file, VERSIONS_AT + first, last - first + 1, &found) !=
           OG_NOT_FOUND;
}

og_status og_manifest_hide(const og_store_lock *lock, bool is_hidden) {
    return og_file_lock(&lock->file, is_hidden ? OG_LOCK_EXCLUSIVE : OG_UNLOCKED, MANIFEST_AT, 1);
}

bool og_manifest_is_hidden(const og_store_lock *lock) {
    uint64_t found = 0;
    return lock->file.folder && og_file_find_lock(&lock->file, MANIFEST_AT, 1, &found) == OG_OK;
}

static uint64_t log_position(uint64_t log_number, uint32_t offset) {
    return log_number << 32 | offset;
}

og_status og_log_hide_from(const og_store_lock *lock, uint64_t log_number, uint32_t offset) {
    return og_file_lock(&lock->file, OG_LOCK_EXCLUSIVE, LOGS_AT + log_position(log_number, offset),
                        0);
}

og_status og_log_hide_nothing(const og_store_lock *lock) {
    return og_log_hide_from(lock, OG_MAX_LOG_NUMBER + 2, 0);
}

void og_log_reveal_to(const og_store_lock *lock, uint64_t log_number, uint32_t offset) {
    (void)og_file_lock(&lock->file, OG_UNLOCKED, LOGS_AT, log_position(log_number, offset));
}

og_status og_log_limit_to_revealed(const og_store_lock *lock, uint64_t log_number,
                                   uint64_t sizes[2], bool *has_writer) {
    uint64_t hidden = 0;
    const og_status status =
        lock->file.folder ? og_file_find_lock(&lock->file, LOGS_AT, 0, &hidden) : OG_NOT_FOUND;
    *has_writer = status == OG_OK;
    if (status != OG_OK)
        return status == OG_NOT_FOUND ? OG_OK : status;
    for (uint64_t i = 0; i < 2; i++) {
        const uint64_t start = LOGS_AT + log_position(log_number + i, 0);
        sizes[i] = hidden < start ? 0 : og_min(sizes[i], hidden - start);
    }
    return OG_OK;
}
