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

/* What a crash left, or what was still being read when the last writer closed. */
static bool is_leftover(const og_version *version, const og_file_list *named, og_file_kind kind,
                        uint64_t number) {
    if (kind == OG_KIND_RUN || kind == OG_KIND_VALUES)
        return number < INT64_MAX / 2 && !og_sorted_files_find(named, number);
    return kind == OG_KIND_NEW_MANIFEST ||
           (kind == OG_KIND_MANIFEST_COPY && number != version->number) ||
           (kind == OG_KIND_LOG && number - version->log.number > 1);
}

typedef struct surveying {
    og_store_survey *survey;
    const og_version *version;
    og_file_list named;
    uint64_t newest_copy;
    og_status status;
} surveying;

static bool survey_file(void *context, const char *name) {
    surveying *work = context;
    uint64_t number = 0;
    const og_file_kind kind = og_file_name_parse(name, &number);
    work->survey->has_reserve |= kind == OG_KIND_RESERVE;
    if (kind == OG_KIND_MANIFEST_COPY) {
        work->newest_copy = og_max(work->newest_copy, number);
        work->survey->has_own_copy |= number == work->version->number;
    }
    if (is_leftover(work->version, &work->named, kind, number))
        work->status =
            og_buffer_append(&work->survey->leftovers, og_slice_of(name, strlen(name) + 1));
    return work->status == OG_OK;
}

og_status og_store_survey_take(og_store_survey *survey, og_folder *folder,
                               const og_version *version) {
    surveying work = {.survey = survey, .version = version};
    og_status status = og_version_list_files(version, &work.named);
    if (status == OG_OK)
        status = og_folder_list(folder, survey_file, &work);
    og_file_list_free(&work.named);
    OG_TRY(status);
    OG_TRY(work.status);
    if (og_manifest_was_replaced(version->number, survey->has_own_copy, work.newest_copy))
        return og_fail_damage(folder, OG_MANIFEST_NAME, "the file is older than its copy %s",
                              og_manifest_copy_name(work.newest_copy).text);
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

/* Both logs are written before either is synced, so that the disk takes them together. */
static og_status write_first_version(og_folder *folder, og_version *draft, og_log logs[2]) {
    draft->log.number = FIRST_LOG_NUMBER;
    for (size_t i = 0; i < 2; i++) {
        OG_TRY(og_log_create(&logs[i], folder, FIRST_LOG_NUMBER + i));
        draft->log.salts[i] = logs[i].salt;
    }
    OG_TRY(og_log_sync(&logs[0]));
    OG_TRY(og_log_sync(&logs[1]));
    OG_TRY(og_folder_sync_parent(folder));
    OG_TRY(og_manifest_prepare(folder, draft));
    return og_manifest_switch(folder, draft);
}

og_status og_store_create(og_folder *folder, og_version *draft) {
    draft->number = 1;
    draft->next_file_number = og_max(draft->next_file_number, 1);
    OG_TRY(og_version_add(draft, (og_space_info){.name = ""}, NULL));
    og_log logs[2] = {0};
    const og_status status = write_first_version(folder, draft, logs);
    og_log_close(&logs[0]);
    og_log_close(&logs[1]);
    return status;
}

static og_status dispose_of(og_db *db, const og_version *version, const char *name) {
    uint64_t number = 0;
    const og_file_kind kind = og_file_name_parse(name, &number);
    if (kind != OG_KIND_RUN && kind != OG_KIND_VALUES) {
        og_folder_discard_file(&db->pager.folder, name);
        return OG_OK;
    }
    if (number >= atomic_load(&db->workshop.next_file_number))
        atomic_store(&db->workshop.next_file_number, number + 1);
    /* A reader of an earlier version may need it, unless it is younger than the manifest. */
    const bool was_named = number < version->next_file_number;
    return og_obsolete_add(db, number, was_named ? version->number - 1 : 0);
}

og_status og_store_clean_up(og_db *db, const og_version *version, const og_store_survey *survey) {
    if (!survey
             ->has_own_copy) /* the next open must be able to tell whether a switch was finished */
        (void)og_manifest_restore_copy(&db->pager.folder, version);
    const char *names = survey->leftovers.data;
    for (size_t at = 0; at < survey->leftovers.size; at += strlen(names + at) + 1)
        OG_TRY(dispose_of(db, version, names + at));
    return OG_OK;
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
