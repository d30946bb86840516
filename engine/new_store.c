#include "engine/new_store.h"

#include "engine/store_folder.h"

static og_status write_store(og_workshop *workshop, og_store_lock *lock, og_store_filler fill,
                             void *context) {
    og_folder *folder = &workshop->pager->folder;
    OG_TRY(og_store_claim_new(folder, lock));
    og_version *draft = NULL;
    og_status status = og_store_mark_unfinished(folder);
    if (status == OG_OK)
        status = og_version_new(NULL, &draft);
    if (status == OG_OK)
        status = fill(context, workshop, draft);
    if (status == OG_OK) {
        draft->next_file_number = atomic_load(&workshop->next_file_number);
        status = og_store_create(folder, draft);
    }
    og_file_walk walk = {0};
    for (og_run_file *file; status == OG_OK && (file = og_version_next_file(draft, &walk));)
        file->keep = true;
    og_version_unref(draft);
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

og_status og_new_store_write(const og_file_ops *ops, const char *dir, size_t memory_bytes,
                             og_store_filler fill, void *context) {
    og_pager pager;
    og_workshop workshop = {.pager = &pager, .next_file_number = 1};
    og_store_lock lock = {0};
    OG_TRY(og_pager_open(&pager, ops, dir, true, memory_bytes));
    pager.budget.reclaim = reclaim_pages;
    pager.budget.reclaim_context = &pager.cache;
    const og_status status = write_store(&workshop, &lock, fill, context);
    og_store_lock_close(&lock);
    if (status != OG_OK && pager.folder.is_new)
        og_folder_remove_if_empty(&pager.folder);
    og_pager_close(&pager);
    return status;
}
