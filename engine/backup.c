/* A backup is one snapshot written as a new store. Its manifest comes last, so one that was cut
 * short never opens. */
#include "engine/run/run_copy.h"
#include "engine/store_folder.h"
#include "engine/write/new_runs.h"

/* The runs of a snapshot's space, oldest first: its files, and then its memtables written out. */
static og_status copy_layer(og_run_copier *work, og_snapshot snapshot, const og_tree *tree,
                            uint32_t layer, og_run **run) {
    if (layer < tree->run_count)
        return og_run_copy(work, tree->runs[tree->run_count - 1 - layer], run);
    const uint32_t position = snapshot.view->memtable_count - 1 - (layer - tree->run_count);
    og_run_writer writer = {.workshop = work->to,
                            .file_bytes = 64 * OG_MIB,
                            .is_last = layer == 0,
                            .is_packed = tree->space.compression == OG_COMPRESSION_LZ4};
    OG_TRY(og_memtable_write_run(snapshot.view->memtables[position],
                                 og_snapshot_mark_of(snapshot, position), tree->space.id, &writer,
                                 run));
    for (uint32_t i = 0; *run && i < (*run)->file_count; i++)
        OG_TRY(og_run_copier_verify(work, (*run)->files[i]));
    return OG_OK;
}

static og_status copy_snapshot(og_run_copier *work, og_snapshot snapshot, og_version *copy) {
    const og_version *version = snapshot.view->version;
    copy->next_space_id = version->next_space_id;
    og_run_copier_expect(work, og_version_bytes(version));
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        for (uint32_t layer = 0; layer < tree->run_count + snapshot.view->memtable_count; layer++) {
            og_run *run = NULL;
            og_status status = copy_layer(work, snapshot, tree, layer, &run);
            if (status == OG_OK)
                status = og_version_edit(copy, tree->space, (og_splice){.runs = &run, .added = 1});
            og_run_unref(run);
            OG_TRY(status);
        }
    }
    copy->next_file_number = atomic_load(&work->to->next_file_number);
    return OG_OK;
}

static og_status write_backup(og_run_copier *work, og_db *db, og_store_lock *lock) {
    og_folder *folder = &work->to->pager->folder;
    OG_TRY(og_store_claim_new(folder, lock));
    og_version *copy = NULL;
    og_status status = og_store_mark_unfinished(folder);
    if (status == OG_OK)
        status = og_version_new(NULL, &copy);
    const og_snapshot snapshot = og_snapshot_take(&db->view);
    if (status == OG_OK)
        status = copy_snapshot(work, snapshot, copy);
    og_view_unref(snapshot.view);
    if (status == OG_OK)
        status = og_store_create(folder, copy);
    og_file_walk walk = {0};
    for (og_run_file *file; status == OG_OK && (file = og_version_next_file(copy, &walk));)
        file->keep = true;
    og_version_unref(copy);
    if (status == OG_OK)
        og_store_mark_finished(folder);

    og_failure failure;
    if (og_failure_keep(&failure, status) != OG_OK)
        (void)og_store_remove_files(folder);
    return og_failure_raise(&failure);
}

static bool reclaim_pages(void *context) {
    return og_page_cache_shrink(context, 0);
}

og_status og_backup(og_db *db, const char *dir, og_copy_mode mode, og_progress progress,
                    void *context) {
    OG_TRY(og_db_check(db));
    OG_TRY(og_copy_mode_check(mode));
    if (!dir || !*dir)
        return og_fail(OG_INVALID, "og_backup() needs a folder's path");
    const og_file_ops *ops = db->pager.folder.ops;
    const size_t memory_bytes = og_clamp(db->pager.budget.limit_bytes / 4, OG_MIB, 16 * OG_MIB);
    og_pager pager;
    og_workshop workshop = {.pager = &pager, .next_file_number = 1};
    og_store_lock lock = {0};
    OG_TRY(og_pager_open(&pager, ops, dir, true, memory_bytes));
    pager.budget.reclaim = reclaim_pages;
    pager.budget.reclaim_context = &pager.cache;
    og_budget_charge(&db->pager.budget, memory_bytes);

    og_run_copier work = {&workshop, mode, progress, context, 0, 0};
    const og_status status = write_backup(&work, db, &lock);
    og_store_lock_close(&lock);
    if (status != OG_OK && pager.folder.is_new)
        og_folder_remove_if_empty(&pager.folder);
    og_pager_close(&pager);
    og_budget_release(&db->pager.budget, memory_bytes);
    return status;
}
