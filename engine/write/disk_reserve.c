#include "engine/write/disk_reserve.h"

#include "engine/format.h"
#include "engine/version/manifest.h"
#include "engine/write/install.h"

#define MIN_RESERVE_BYTES (256 * OG_KIB)
#define MIN_FLOOR_BYTES (96 * OG_KIB)
#define MIN_CREDIT_BYTES (32 * OG_KIB)
#define FREE_BYTES_PER_CREDIT 16384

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
        /* Freeing garbage first moves what is live in a value file. */
        const uint64_t value_bytes = og_min(tree->bytes - tree->row_bytes, 2 * file_bytes);
        need = og_max(need, og_min(file_bytes + first + second, tree->row_bytes) + value_bytes);
    }
    return need;
}

uint64_t og_disk_survey(og_db *db, const og_version *version) {
    const uint64_t free_bytes = og_folder_free_bytes(&db->pager.folder);
    atomic_store(&db->workshop.max_file_bytes,
                 og_max((free_bytes + og_version_bytes(version)) / 64, 128 * OG_KIB));
    return free_bytes;
}

/* A manifest and its copy are written beside the old ones, and may be somewhat longer. */
static uint64_t install_need_bytes(const og_version *version) {
    return og_manifest_bytes_bound(version) / 2 * 5;
}

static uint64_t unflushed_bytes(const og_view *view) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < view->memtable_count; i++)
        bytes += og_memtable_mark(view->memtables[i]);
    return bytes;
}

/* However few rows a memtable has for a space, they take a file. */
static uint64_t flush_need_bytes(const og_view *view, uint64_t incoming_bytes) {
    uint64_t files = 0;
    for (uint32_t i = 0; i < view->memtable_count; i++) {
        const uint64_t bytes = og_memtable_mark(view->memtables[i]) + (i == 0 ? incoming_bytes : 0);
        files += og_min(bytes / sizeof(og_record) - 1, view->version->tree_count);
    }
    return unflushed_bytes(view) + incoming_bytes * 2 + files * OG_MIN_RUN_FILE_BYTES;
}

static uint64_t floor_bytes(const og_view *view, uint64_t incoming_bytes) {
    return MIN_FLOOR_BYTES + install_need_bytes(view->version) +
           flush_need_bytes(view, incoming_bytes);
}

og_merge_room og_merge_room_of(og_db *db, uint64_t free_bytes) {
    og_view *view = og_snapshot_take(&db->view).view;
    const og_merge_room room = {free_bytes - og_min(free_bytes, install_need_bytes(view->version)),
                                free_bytes - og_min(free_bytes, floor_bytes(view, 0))};
    og_view_unref(view);
    return room;
}

static uint64_t due_bytes(const og_db *db, const og_view *view, uint64_t incoming_bytes,
                          uint64_t free_bytes) {
    const og_version *version = view->version;
    const uint64_t full =
        flush_need_bytes(view, incoming_bytes) + pairwise_need_bytes(db, version) / 4 * 5;
    const uint64_t share = (og_version_bytes(version) + unflushed_bytes(view)) / ROOMY_STORE_SHARE;
    return MIN_RESERVE_BYTES + install_need_bytes(version) +
           (free_bytes / ROOMY_RESERVES > full ? og_min(full, share) : full);
}

static og_status check_sizes(const og_version *version) {
    og_file_walk walk = {0};
    for (og_run_file *file; (file = og_version_next_file(version, &walk));)
        OG_TRY(og_paged_file_check_size(&file->pages));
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
    /* From its start, since a copy of a store may have holes where the original had room. */
    if (*held + free_bytes > 0)
        OG_TRY(og_file_allocate(file, 0, *held + og_min(lacking, free_bytes)));
    return lacking > free_bytes ? OG_FULL : OG_OK;
}

og_status og_reserve_renew(og_db *db, size_t incoming_bytes, og_disk_room *room) {
    og_view *view = og_snapshot_take(&db->view).view;
    const og_version *version = view->version;
    pthread_mutex_lock(&db->reserve.mutex);
    const uint64_t free_bytes = og_disk_survey(db, version);
    const uint64_t credit =
        og_max(unflushed_bytes(view) / 8,
               og_clamp(free_bytes / FREE_BYTES_PER_CREDIT, MIN_CREDIT_BYTES, OG_MIB));
    uint64_t held = 0;
    og_file file;
    og_status status =
        og_file_open(&file, &db->pager.folder, OG_RESERVE_NAME, OG_FILE_UPDATE_OR_CREATE);
    if (status == OG_OK)
        status =
            resize(db, version, &file, due_bytes(db, view, incoming_bytes + credit, free_bytes),
                   free_bytes, &held);
    og_file_close(&file);
    /* Any other trouble with the reserve is no reason to refuse a commit. */
    const bool is_full = status == OG_FULL || free_bytes < incoming_bytes;
    atomic_store(&db->reserve.is_full, is_full);
    const uint64_t taken_bytes = incoming_bytes + atomic_load(&db->reserve.promised_bytes);
    const bool has_room = !is_full && free_bytes >= taken_bytes;
    atomic_store(&db->reserve.credit_bytes,
                 has_room ? (int64_t)og_min(credit, free_bytes - taken_bytes + 1) : 0);
    pthread_mutex_unlock(&db->reserve.mutex);
    *room = (og_disk_room){free_bytes + held, floor_bytes(view, incoming_bytes)};
    og_view_unref(view);
    return has_room ? OG_OK : OG_FULL;
}

void og_reserve_promise(og_db *db, uint64_t bytes) {
    pthread_mutex_lock(&db->reserve.mutex);
    atomic_store(&db->reserve.promised_bytes, bytes);
    atomic_store(&db->reserve.credit_bytes, 0);
    pthread_mutex_unlock(&db->reserve.mutex);
}

void og_reserve_restore(og_db *db) {
    og_disk_room room;
    (void)og_reserve_renew(db, 0, &room);
}

static void count_borrower(og_db *db, int change) {
    pthread_mutex_lock(&db->reserve.mutex);
    db->reserve.borrowers += change;
    atomic_store(&db->reserve.credit_bytes, 0);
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
