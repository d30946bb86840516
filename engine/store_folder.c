#include "engine/store_folder.h"

#include "engine/format.h"
#include "engine/version/manifest.h"
#include "engine/write/install.h"

#define FIRST_LOG_NUMBER 1

/* No run file has this number, so an empty one can serve as a sign. */
#define UNFINISHED_NUMBER 0

typedef struct census {
    og_folder *folder;
    bool has[OG_KIND_FOREIGN + 1];
    bool has_commits, is_unfinished;
} census;

/* The logs that a crash during creation leaves are empty. */
static bool log_is_empty(og_folder *folder, const char *name) {
    og_file file;
    uint64_t size = 0;
    const bool is_empty = og_file_open(&file, folder, name, OG_FILE_READ) == OG_OK &&
                          og_file_size(&file, &size) == OG_OK && size <= OG_LOG_HEADER_BYTES;
    og_file_close(&file);
    return is_empty;
}

static bool count_file(void *context, const char *name) {
    census *found = context;
    uint64_t number = 0;
    const og_file_kind kind = og_file_name_parse(name, &number);
    if (kind == OG_KIND_FOREIGN && strcmp(name, "lost+found") == 0)
        return true; /* the folder is a file system of its own */
    found->has[kind] = true;
    found->is_unfinished |= kind == OG_KIND_RUN && number == UNFINISHED_NUMBER;
    found->has_commits |= kind == OG_KIND_RUN || kind == OG_KIND_VALUES ||
                          (kind == OG_KIND_MANIFEST_COPY && number > 1) ||
                          (kind == OG_KIND_LOG && !log_is_empty(found->folder, name));
    return kind != OG_KIND_MANIFEST;
}

og_status og_store_identify(og_folder *folder) {
    uint64_t version = 0;
    og_status status = og_manifest_peek(folder, &version);
    if (status != OG_NOT_FOUND)
        return status;
    census found = {.folder = folder};
    OG_TRY(og_folder_list(folder, count_file, &found));
    status = og_manifest_peek(folder, &version); /* another process may just have created it */
    if (status != OG_NOT_FOUND)
        return status;
    if (found.has[OG_KIND_FOREIGN] && !found.has[OG_KIND_LOCK] &&
        !(found.has[OG_KIND_MANIFEST_COPY] && found.has_commits))
        return og_fail(OG_INVALID, "%s: not an Ogive store, and not empty; name another folder",
                       folder->path);
    if (found.is_unfinished)
        return og_fail(OG_CORRUPT,
                       "%s: a backup that was not finished; delete it and back up again",
                       folder->path);
    if (found.has_commits)
        return og_fail_damage(folder, OG_MANIFEST_NAME, "the file is missing");
    return og_fail(OG_NOT_FOUND, "%s: no such store", folder->path);
}

typedef struct copy_search {
    uint64_t own, newest;
    bool has_own;
} copy_search;

static bool note_copy(void *context, const char *name) {
    copy_search *search = context;
    uint64_t number = 0;
    if (og_file_name_parse(name, &number) == OG_KIND_MANIFEST_COPY) {
        search->newest = og_max(search->newest, number);
        search->has_own |= number == search->own;
    }
    return true;
}

og_status og_store_check_is_newest(og_folder *folder, uint64_t version_number) {
    copy_search search = {.own = version_number};
    OG_TRY(og_folder_list(folder, note_copy, &search));
    if (og_manifest_was_replaced(version_number, search.has_own, search.newest))
        return og_fail_damage(folder, OG_MANIFEST_NAME, "the file is older than its copy %s",
                              og_manifest_copy_name(search.newest).text);
    return OG_OK;
}

static og_status check_is_new(og_folder *folder) {
    const og_status found = og_store_identify(folder);
    if (found == OG_CORRUPT)
        return og_fail(
            OG_INVALID,
            "%s: it holds an unfinished backup or a damaged store; delete it or name a new folder",
            folder->path);
    if (found == OG_OK)
        return og_fail(OG_INVALID, "%s: it already holds a store; name a new folder", folder->path);
    return found == OG_NOT_FOUND ? OG_OK : found;
}

og_status og_store_claim_new(og_folder *folder, og_store_lock *lock) {
    OG_TRY(check_is_new(folder));
    OG_TRY(og_store_lock_open(lock, folder, true));
    return check_is_new(folder);
}

og_status og_store_mark_unfinished(og_folder *folder) {
    og_file sign;
    OG_TRY(og_file_open(&sign, folder, og_file_name_of(OG_KIND_RUN, UNFINISHED_NUMBER).text,
                        OG_FILE_CREATE));
    og_file_close(&sign);
    return OG_OK;
}

void og_store_mark_finished(og_folder *folder) {
    og_run_file_remove(folder, UNFINISHED_NUMBER);
}

og_status og_store_create(og_folder *folder, og_version *draft) {
    draft->number = 1;
    draft->next_file_number = og_max(draft->next_file_number, 1);
    draft->log.number = FIRST_LOG_NUMBER;
    OG_TRY(og_version_add(draft, (og_space_info){.name = ""}, NULL));
    for (uint64_t i = 0; i < 2; i++) {
        og_log log;
        OG_TRY(og_log_create(&log, folder, FIRST_LOG_NUMBER + i));
        draft->log.salts[i] = log.salt;
        og_log_close(&log);
    }
    OG_TRY(og_folder_sync_parent(folder));
    OG_TRY(og_manifest_prepare(folder, draft));
    return og_manifest_switch(folder, draft);
}

typedef struct cleaning {
    og_db *db;
    const og_version *version;
    og_file_list named;
    og_status status;
} cleaning;

static bool clean_file(void *context, const char *name) {
    cleaning *work = context;
    og_db *db = work->db;
    uint64_t number = 0;
    const og_file_kind kind = og_file_name_parse(name, &number);
    db->reserve.was_found |= kind == OG_KIND_RESERVE;
    if (kind == OG_KIND_NEW_MANIFEST ||
        (kind == OG_KIND_MANIFEST_COPY && number != work->version->number) ||
        (kind == OG_KIND_LOG && number - work->version->log.number > 1)) {
        og_folder_discard_file(&db->pager.folder, name);
    } else if ((kind == OG_KIND_RUN || kind == OG_KIND_VALUES) && number < INT64_MAX / 2 &&
               !og_sorted_files_find(&work->named, number)) {
        /* A reader of an earlier version may need it, unless it is younger than the manifest. */
        const bool was_named = number < work->version->next_file_number;
        work->status = og_obsolete_add(db, number, was_named ? work->version->number - 1 : 0);
        if (number >= atomic_load(&db->workshop.next_file_number))
            atomic_store(&db->workshop.next_file_number, number + 1);
    }
    return work->status == OG_OK;
}

og_status og_store_clean_up(og_db *db, const og_version *version) {
    cleaning work = {.db = db, .version = version};

    og_status status = og_version_list_files(version, &work.named);
    if (status == OG_OK)
        status = og_folder_list(&db->pager.folder, clean_file, &work);
    og_file_list_free(&work.named);
    return status == OG_OK ? work.status : status;
}

static bool remove_data_file(void *context, const char *name) {
    uint64_t number = 0;
    const og_file_kind kind = og_file_name_parse(name, &number);
    if (kind != OG_KIND_MANIFEST && kind != OG_KIND_LOCK && kind != OG_KIND_FOREIGN)
        og_folder_discard_file(context, name);
    return true;
}

/* The manifest goes last, so that what an interruption leaves is still known for a store. */
og_status og_store_remove_files(og_folder *folder) {
    OG_TRY(og_folder_list(folder, remove_data_file, folder));
    OG_TRY(og_folder_remove_file(folder, OG_MANIFEST_NAME));
    return og_folder_remove_file(folder, OG_LOCK_NAME);
}

static og_status destroy(og_folder *folder, og_store_lock *lock) {
    const og_status found = og_store_identify(folder);
    if (found != OG_OK && found != OG_CORRUPT)
        return found;
    OG_TRY(og_store_lock_open(lock, folder, true));
    OG_TRY(og_store_remove_files(folder));
    og_folder_remove_if_empty(folder);
    return OG_OK;
}

og_status og_destroy(const char *dir) {
    if (!dir)
        return og_fail(OG_INVALID, "the store's path is NULL");
    og_folder folder;
    og_store_lock lock = {0};
    OG_TRY(og_folder_open(&folder, &og_system_file_ops, dir, false));
    const og_status status = destroy(&folder, &lock);
    og_store_lock_close(&lock);
    og_folder_close(&folder);
    return status;
}
