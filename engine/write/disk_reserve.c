#include "engine/write/disk_reserve.h"

#include "engine/format.h"
#include "engine/write/install.h"

#define MIN_RESERVE_BYTES (256 * OG_KIB)
#define MIN_CREDIT_BYTES (32 * OG_KIB)

/* The sizes that a manifest claims could otherwise make a tiny store take the whole disk. */
#define MAX_UNCHECKED_GROWTH_BYTES (64 * OG_MIB)

/* With this many full reserves free, the disk can only fill through other programs, and a reserve
 * of this share of the store must do. */
#define ROOMY_RESERVES 32
#define ROOMY_STORE_SHARE 32

static uint64_t largest_file_bytes(const og_run *run) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < run->file_count; i++)
        bytes = og_max(bytes, og_run_file_bytes(run->files[i]));
    return bytes;
}

/* The file being written, and of each input a file whose rows have all but moved on. */
uint64_t og_merge_need_bytes(og_run *const *runs, size_t count, uint64_t file_bytes) {
    uint64_t need = file_bytes, all = 0;
    for (size_t i = 0; i < count; i++) {
        need += largest_file_bytes(runs[i]);
        all += runs[i]->bytes;
    }
    return og_min(need, all);
}

/* Runs can always be merged two at a time, though what comes of that may have full-sized files. */
static uint64_t pairwise_need_bytes(const og_db *db, const og_version *version) {
    uint64_t need = 0;
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        const uint64_t file_bytes = og_file_target_bytes(&db->workshop, tree->bytes);
        uint64_t first = file_bytes, second = file_bytes;
        for (uint32_t run = 0; run < tree->run_count; run++) {
            const uint64_t largest = largest_file_bytes(tree->runs[run]);
            second = og_max(second, og_min(first, largest));
            first = og_max(first, largest);
        }
        need = og_max(need, og_min(file_bytes + first + second, tree->bytes));
    }
    return need;
}

uint64_t og_disk_survey(og_db *db, const og_version *version) {
    const uint64_t free_bytes = og_folder_free_bytes(&db->pager.folder);
    atomic_store(&db->workshop.max_file_bytes,
                 og_max((free_bytes + og_version_bytes(version)) / 64, 64 * OG_KIB));
    return free_bytes;
}

static uint64_t logged_bytes(og_db *db) {
    pthread_mutex_lock(&db->log_mutex);
    const uint64_t bytes = (uint64_t)db->log.end + db->previous_log.end;
    pthread_mutex_unlock(&db->log_mutex);
    return bytes;
}

static uint64_t due_bytes(const og_db *db, const og_version *version, uint64_t log_bytes,
                          uint64_t free_bytes) {
    const uint64_t full = og_max(log_bytes, pairwise_need_bytes(db, version)) / 4 * 5;
    const uint64_t share = (og_version_bytes(version) + log_bytes) / ROOMY_STORE_SHARE;
    return MIN_RESERVE_BYTES + (free_bytes / ROOMY_RESERVES > full ? og_min(full, share) : full);
}

static og_status check_sizes(const og_version *version) {
    og_file_walk walk = {0};
    for (og_run_file *file; (file = og_version_next_file(version, &walk));) {
        OG_TRY(og_paged_file_check_size(&file->pages));
        if (file->info.value_pages > 0)
            OG_TRY(og_paged_file_check_size(&file->values));
    }
    return OG_OK;
}

/* Takes what it can get, so that other programs do not. */
static og_status resize(og_db *db, const og_version *version, const og_file *file, uint64_t due,
                        uint64_t free_bytes, uint64_t *held) {
    OG_TRY(og_file_size(file, held));
    if (*held > due + due / 8)
        return og_file_truncate(file, due);
    const uint64_t lacking = due > *held ? due - *held : 0;
    if (db->reserve.borrowers > 0 && free_bytes < 2 * due)
        return OG_FULL;
    if (og_min(lacking, free_bytes) > MAX_UNCHECKED_GROWTH_BYTES)
        OG_TRY(check_sizes(version));
    if (lacking > 0 && free_bytes > 0)
        OG_TRY(og_file_allocate(file, *held, og_min(lacking, free_bytes)));
    return lacking > free_bytes ? OG_FULL : OG_OK;
}

og_status og_reserve_renew(og_db *db, size_t incoming_bytes, uint64_t *room_bytes) {
    const uint64_t log_bytes = logged_bytes(db) + incoming_bytes;
    const uint64_t credit = og_max(log_bytes / 4, MIN_CREDIT_BYTES);
    og_version *version = og_db_version(db);
    pthread_mutex_lock(&db->reserve.mutex);
    const uint64_t free_bytes = og_disk_survey(db, version);
    uint64_t held = 0;
    og_file file;
    og_status status =
        og_file_open(&file, &db->pager.folder, OG_RESERVE_NAME, OG_FILE_UPDATE_OR_CREATE);
    if (status == OG_OK)
        status = resize(db, version, &file, due_bytes(db, version, log_bytes + credit, free_bytes),
                        free_bytes, &held);
    og_file_close(&file);
    /* Any other trouble with the reserve is no reason to refuse a commit. */
    const bool is_full = status == OG_FULL || free_bytes < incoming_bytes;
    atomic_store(&db->reserve.is_full, is_full);
    atomic_store(&db->reserve.credit_bytes, is_full ? 0 : (int64_t)credit);
    pthread_mutex_unlock(&db->reserve.mutex);
    og_version_unref(version);
    *room_bytes = free_bytes + held;
    return is_full ? og_fail_full(&db->pager.folder) : OG_OK;
}

static void count_borrower(og_db *db, int change) {
    pthread_mutex_lock(&db->reserve.mutex);
    db->reserve.borrowers += change;
    og_reserve_expire(db);
    if (change > 0)
        og_folder_discard_file(&db->pager.folder, OG_RESERVE_NAME);
    pthread_mutex_unlock(&db->reserve.mutex);
}

og_status og_reserve_lend(og_db *db, og_status (*work)(void *context), void *context) {
    og_status status = work(context);
    if (status != OG_FULL)
        return status;
    (void)og_obsolete_collect(db);
    count_borrower(db, 1);
    status = work(context);
    count_borrower(db, -1);
    return status;
}
