#include "engine/write/install.h"

#include "engine/version/manifest.h"
#include "engine/write/churn.h"
#include "engine/write/disk_reserve.h"

#include <stdlib.h>

/* What one change needs, all made before the manifest is switched. */
typedef struct installation {
    og_version *base, *draft;
    og_view *view;
    og_file_list files; /* the draft's */
    og_obsolete_file *dropped;
} installation;

static og_status push_obsolete(og_obsolete_file **list, og_obsolete_file entry) {
    og_obsolete_file *added = malloc(sizeof *added);
    if (!added)
        return og_fail_memory();
    *added = entry;
    added->next = *list;
    og_run_file_ref(added->file);
    *list = added;
    return OG_OK;
}

static void free_obsolete(og_obsolete_file **list) {
    while (*list) {
        og_obsolete_file *entry = *list;
        *list = entry->next;
        og_run_file_unref(entry->file);
        free(entry);
    }
}

static og_status list_dropped(installation *work) {
    OG_TRY(og_version_list_files(work->draft, &work->files));
    og_file_walk walk = {0};
    for (og_run_file *file; (file = og_version_next_file(work->base, &walk));)
        if (!og_sorted_files_find(&work->files, file->info.number))
            OG_TRY(push_obsolete(&work->dropped,
                                 (og_obsolete_file){.file = file,
                                                    .number = file->info.number,
                                                    .first_version = file->first_version,
                                                    .last_version = work->base->number}));
    return OG_OK;
}

static og_status make_durable(og_db *db, og_change change, installation *work) {
    OG_TRY(og_db_check_writable(db));
    pthread_mutex_lock(&db->mutex);
    /* A memtable may be frozen meanwhile, but only one. */
    const size_t memtable_count = atomic_load(&db->view)->memtable_count + (size_t)1;
    pthread_mutex_unlock(&db->mutex);
    OG_TRY(og_view_new(memtable_count, &work->view));
    OG_TRY(og_version_new(work->base, &work->draft));
    OG_TRY(change.edit(change.context, work->draft));
    work->draft->next_file_number = atomic_load(&db->workshop.next_file_number);
    OG_TRY(list_dropped(work));
    og_folder *folder = &db->pager.folder;
    OG_TRY(og_manifest_prepare(folder, work->draft));
    const og_status hidden = change.is_commit ? og_manifest_hide(&db->lock, true) : OG_OK;
    if (hidden != OG_OK) {
        og_manifest_abandon(folder, work->draft);
        return hidden;
    }

    for (size_t i = 0; i < work->files.count; i++) {
        og_run_file *file = work->files.files[i];
        if (!file->keep) {
            file->keep = true;
            file->first_version = work->draft->number;
        }
    }
    const og_status status =
        og_manifest_switch(folder, work->draft) == OG_OK ? OG_OK : og_db_fail_fatally(db);
    if (change.is_commit)
        (void)og_manifest_hide(&db->lock, false);
    return status;
}

static og_view *publish(og_db *db, og_change change, installation *work) {
    og_view *view = work->view;
    work->view = NULL;
    view->version = og_version_ref(work->draft);
    pthread_mutex_lock(&db->mutex);
    const og_view *current = atomic_load(&db->view);
    view->bypass_count = current->bypass_count + change.is_commit;
    og_view_add_memtables(view, current->memtables,
                          current->memtable_count - change.flushed_memtables);
    og_view *replaced = og_db_publish(db, view);
    atomic_fetch_add(&db->commit_count, change.is_commit);
    pthread_mutex_unlock(&db->mutex);

    og_obsolete_file **end = &work->dropped;
    while (*end)
        end = &(*end)->next;
    *end = db->obsolete;
    db->obsolete = work->dropped;
    db->has_installed = true;
    og_churn_note_version(db, work->draft);
    atomic_store(&db->reserve.credit_bytes, 0); /* a merge may now need more */
    work->dropped = NULL;
    return replaced;
}

og_status og_install(og_db *db, og_change change) {
    pthread_mutex_lock(&db->install_mutex);
    installation work = {.base = og_db_version(db)};
    const og_status status = make_durable(db, change, &work);
    og_view *replaced = status == OG_OK ? publish(db, change, &work) : NULL;
    const bool has_obsolete = db->obsolete != NULL;
    pthread_mutex_unlock(&db->install_mutex);

    free_obsolete(&work.dropped);
    og_file_list_free(&work.files);
    og_view_unref(work.view);
    og_version_unref(work.draft);
    og_version_unref(work.base);
    og_view_retire(replaced);
    if (has_obsolete)
        (void)og_worker_wake(&db->keeper);
    return status;
}

typedef struct pending_change {
    og_db *db;
    og_change change;
} pending_change;

static og_status install_pending(void *context) {
    const pending_change *pending = context;
    return og_install(pending->db, pending->change);
}

og_status og_install_borrowing(og_db *db, og_change change) {
    return og_reserve_lend(db, install_pending, &(pending_change){db, change});
}

og_status og_obsolete_add(og_db *db, uint64_t number, uint64_t last_version) {
    return push_obsolete(&db->obsolete,
                         (og_obsolete_file){.number = number, .last_version = last_version});
}

static bool can_delete(const og_db *db, const og_obsolete_file *entry) {
    return (!entry->file || atomic_load(&entry->file->refs) == 1) &&
           !og_versions_are_pinned(&db->lock, entry->first_version, entry->last_version);
}

bool og_obsolete_collect(og_db *db) {
    og_obsolete_file *deleted = NULL;
    pthread_mutex_lock(&db->collect_mutex);
    pthread_mutex_lock(&db->install_mutex);
    for (og_obsolete_file **link = &db->obsolete; *link;) {
        og_obsolete_file *entry = *link;
        if (can_delete(db, entry)) {
            *link = entry->next;
            entry->next = deleted;
            deleted = entry;
        } else {
            link = &entry->next;
        }
    }
    const bool others_remain = db->obsolete != NULL;
    pthread_mutex_unlock(&db->install_mutex);

    for (const og_obsolete_file *entry = deleted; entry; entry = entry->next)
        og_run_file_remove(&db->pager.folder, entry->number);
    free_obsolete(&deleted);
    pthread_mutex_unlock(&db->collect_mutex);
    return others_remain;
}

void og_obsolete_forget(og_db *db) {
    free_obsolete(&db->obsolete);
}
